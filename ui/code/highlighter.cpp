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
      R"x((//.*|/\*)|("(?:[^"\\]|\\.)*"|(?<!\w)'(?:[^'\\]|\\.)'|(?<=#include )<.*>))x"
      R"x(|(\bcuda[A-Z]\w*(?=\()|<<<|>>>))x"
      R"x(|(^#\w+|\b(?:__\w+__|auto|bool|break|case|catch|char|class|const|constexpr|continue|)x"
      R"x(delete|do|double|else|enum|extern|float|for|if|inline|int|long|namespace|new|private|)x"
      R"x(public|return|size_t|sizeof|static|struct|switch|template|throw|try|typename|unsigned|)x"
      R"x(using|void|volatile|while)\b))x"
      R"x(|(\bCHECK\b)|(\b(?:\d[\d.]*\w*|true|false|nullptr)\b))x");
  static const QRegularExpression kPython(
      R"x((#.*)|("""|'''|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'))x"
      R"x(|((?<=\bdef |\bclass )\w+))x"
      R"x(|(\b(?:and|as|assert|async|await|break|class|continue|def|del|elif|else|except|finally|)x"
      R"x(for|from|global|if|import|in|is|lambda|nonlocal|not|or|pass|raise|return|try|while|)x"
      R"x(with|yield)\b))x"
      R"x(|((?<!\S)@[\w.]+)|(\b(?:\d[\d.]*\w*|True|False|None)\b))x");
  if (language == Language::Yaml) {
    return kYaml;
  }
  return language == Language::Cuda ? kCuda : kPython;
}

/// What encloses a comment or a string that may span lines. The patterns match only its opening.
struct Fence {
  QStringView opening;
  QStringView closing;
  Token token;
};
constexpr std::array kFences{Fence{u"/*", u"*/", Token::Comment},
                             Fence{uR"(""")", uR"(""")", Token::Quoted},
                             Fence{u"'''", u"'''", Token::Quoted}};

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

void Highlighter::setLanguage(Language language) {
  if (std::exchange(language_, language) != language) {
    rehighlight();
  }
}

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

qsizetype Highlighter::colourFenced(const QString& text, int fence, qsizetype start,
                                    qsizetype inside) {
  const auto& [opening, closing, token] = kFences.at(fence);
  const qsizetype found = text.indexOf(closing, inside);
  const qsizetype end = found < 0 ? text.size() : found + closing.size();
  setFormat(static_cast<int>(start), static_cast<int>(end - start), formatOf(token, *theme_));
  setCurrentBlockState(found < 0 ? fence : -1);
  return end;
}

void Highlighter::highlightBlock(const QString& text) {
  qsizetype done = 0;
  if (language_ == Language::Yaml) {
    done = isProse(text) ? text.size() : 0;
  } else if (previousBlockState() >= 0) {
    done = colourFenced(text, previousBlockState(), 0, 0);
  } else {
    setCurrentBlockState(-1);
  }
  const QRegularExpression& pattern = patternOf(language_);
  for (auto match = pattern.match(text, done); match.hasMatch();
       match = pattern.match(text, done)) {
    done = match.capturedEnd();
    if (const auto* fence = std::ranges::find(kFences, match.capturedView(), &Fence::opening);
        fence != kFences.end()) {
      done = colourFenced(text, static_cast<int>(fence - kFences.begin()), match.capturedStart(),
                          done);
    } else {
      setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()),
                formatOf(static_cast<Token>(match.lastCapturedIndex()), *theme_));
    }
  }
}

}  // namespace streamscope
