#include "ui/code/highlighter.h"

#include <array>

#include <QRegularExpression>

namespace streamscope {
namespace {

/// Each pattern has these groups, in this order. Where two match at one place, the first wins.
enum class Token : std::uint8_t { Comment = 1, Quoted, Keyword, Name, Expression, Number };

const QRegularExpression& patternOf(Language language) {
  static const QRegularExpression kYaml(R"x(((?:^|\s)#.*)|("(?:[^"\\]|\\.)*"|(?<!\w)'[^']*'))x"
                                        R"x(|((?<=- )\w+(?=:)|^\w+(?=:))|([\w-]+(?=:(?:\s|$))))x"
                                        R"x(|(\$\w+|\$\((?:[^()]|\([^()]*\))*\)))x"
                                        R"x(|(\b(?:\d[\d.]*\w*|true|false)\b))x");
  static const QRegularExpression kCuda(
      R"x((//.*)|("(?:[^"\\]|\\.)*"|(?<=#include )<.*>))x"
      R"x(|(\bcuda[A-Z]\w*(?=\()|<<<|>>>))x"
      R"x(|(^#\w+|\b(?:__\w+__|auto|bool|char|const|constexpr|double|else|extern|for|if|inline|int|)x"
      R"x(long|return|size_t|static|struct|template|unsigned|using|void|volatile|while)\b))x"
      R"x(|(\bCHECK\b)|(\b(?:\d[\d.]*\w*|true|false|nullptr)\b))x");
  return language == Language::Yaml ? kYaml : kCuda;
}

QTextCharFormat formatOf(Token token, const Theme& theme) {
  const bool dark = &theme == &Theme::dark();
  const std::array<QColor, 6> colours{
      theme.faintText, dark ? 0x6FD0B0 : 0x0B7A5A, theme.accent,
      theme.accent,    dark ? 0xD9A0F0 : 0x8E3BBF, dark ? 0xF0B86A : 0xA85400};
  QTextCharFormat format;
  format.setForeground(colours.at(static_cast<std::size_t>(token) - 1));
  format.setFontWeight(token == Token::Keyword ? QFont::Bold : QFont::Normal);
  return format;
}

}  // namespace

Highlighter::Highlighter(QTextDocument* document, Language language)
    : QSyntaxHighlighter(document), language_(language) {}

void Highlighter::setTheme(const Theme& theme) {
  if (std::exchange(theme_, &theme) != &theme) {
    rehighlight();
  }
}

bool Highlighter::isProse(const QString& text) {
  static const QRegularExpression kOpening(R"(:\s+[|>][-+]?\s*(#.*)?$)");
  static const QRegularExpression kInk(R"(\S)");
  // A line's state is the indentation of the key whose block it is in, or -1.
  const auto indent = static_cast<int>(text.indexOf(kInk));
  const bool inside = previousBlockState() >= 0 && (indent < 0 || indent > previousBlockState());
  setCurrentBlockState(inside ? previousBlockState() : (text.contains(kOpening) ? indent : -1));
  return inside;
}

void Highlighter::highlightBlock(const QString& text) {
  if (language_ == Language::Yaml && isProse(text)) {
    return;
  }
  for (const QRegularExpressionMatch& match : patternOf(language_).globalMatch(text)) {
    setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()),
              formatOf(static_cast<Token>(match.lastCapturedIndex()), *theme_));
  }
}

}  // namespace streamscope
