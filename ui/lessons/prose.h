#pragma once

#include <cmath>
#include <utility>

#include <QAbstractTextDocumentLayout>

#include "ui/common/text_panel.h"

namespace streamscope {

/// Markdown from a scenario, as high as its text needs, on the background of what holds it.
class Prose : public TextPanel {
 public:
  Prose(const QString& name, const QString& accessibleName) : TextPanel(name, accessibleName) {
    document()->setDocumentMargin(0);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    viewport()->setAutoFillBackground(false);
    connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
            [this](QSizeF size) { setFixedHeight(static_cast<int>(std::ceil(size.height()))); });
  }

  /// With no text it hides.
  void present(const QString& markdown) {
    setVisible(!markdown.trimmed().isEmpty());
    // Links take their colour as they are read.
    if (const QString key = palette().link().color().name() + markdown;
        std::exchange(shown_, key) != key) {
      document()->setMarkdown(
          markdown, QTextDocument::MarkdownFeatures(QTextDocument::MarkdownDialectGitHub) |
                        QTextDocument::MarkdownNoHTML);
    }
  }

 private:
  QString shown_;
};

}  // namespace streamscope
