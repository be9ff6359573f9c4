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

  /// Not a null variant, on which the document would go on to read the file itself.
  QVariant loadResource(int /*type*/, const QUrl& /*name*/) override { return QByteArray(""); }
};

}  // namespace streamscope
