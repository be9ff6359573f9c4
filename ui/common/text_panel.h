#pragma once

#include <QTextBrowser>

namespace streamscope {

/// Read-only rich text that loads no picture and follows no link, since its text may come from a
/// stranger's file.
class TextPanel : public QTextBrowser {
 public:
  TextPanel(const QString& name, const QString& accessibleName) {
    setObjectName(name);
    setAccessibleName(accessibleName);
    setFrameShape(QFrame::NoFrame);
    setOpenLinks(false);
    document()->setDocumentMargin(10);
  }

  /// A real picture, since with anything less Qt would go on to read the file itself.
  QVariant loadResource(int /*type*/, const QUrl& /*name*/) override {
    QImage blank(1, 1, QImage::Format_ARGB32);
    blank.fill(Qt::transparent);
    return blank;
  }
};

}  // namespace streamscope
