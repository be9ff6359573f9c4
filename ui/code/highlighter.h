#pragma once

#include <cstdint>

#include <QSyntaxHighlighter>

#include "ui/common/theme.h"

namespace streamscope {

enum class Language : std::uint8_t { Yaml, Cuda, Python };

/// Colours a line at a time, by patterns, in the theme that it is told.
class Highlighter : public QSyntaxHighlighter {
 public:
  Highlighter(QTextDocument* document, Language language);

  void setLanguage(Language language);
  void setTheme(const Theme& theme);

 protected:
  void highlightBlock(const QString& text) override;

 private:
  /// Whether the line is inside one of YAML's "|" or ">" blocks, of which it keeps track.
  bool isProse(const QString& text);
  /// Colours a comment or a string that may span lines, from `start` to its end. `inside` is past
  /// its opening. Returns where it ends; if that is on a later line, the state is the `fence`.
  qsizetype colourFenced(const QString& text, int fence, qsizetype start, qsizetype inside);

  Language language_;
  const Theme* theme_ = &Theme::light();
};

}  // namespace streamscope
