#pragma once

#include <cstdint>

#include <QSyntaxHighlighter>

#include "ui/common/theme.h"

namespace streamscope {

enum class Language : std::uint8_t { Yaml, Cuda };

/// Colours a line at a time, by patterns, in the theme that it is told.
class Highlighter : public QSyntaxHighlighter {
 public:
  Highlighter(QTextDocument* document, Language language);

  void setTheme(const Theme& theme);

 protected:
  void highlightBlock(const QString& text) override;

 private:
  /// Whether the line is inside one of YAML's "|" or ">" blocks, of which it keeps track.
  bool isProse(const QString& text);

  Language language_;
  const Theme* theme_ = &Theme::light();
};

}  // namespace streamscope
