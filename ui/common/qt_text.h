#pragma once

#include <algorithm>
#include <iterator>
#include <string_view>

#include <QStringList>

#include "core/1_base/text.h"

namespace streamscope {

inline QString toQt(std::string_view utf8) {
  return QString::fromUtf8(utf8.data(), static_cast<qsizetype>(utf8.size()));
}

template <class Texts>
QStringList toQtList(const Texts& texts) {
  QStringList list;
  std::ranges::transform(texts, std::back_inserter(list), toQt);
  return list;
}

/// For drawing a name from a file: short of a page, and with no control character to break an SVG.
inline QString oneLine(std::string_view utf8) {
  return toQt(printable(elided(utf8, 400)));
}

/// For rich text.
inline QString asHtml(std::string_view utf8) {
  return toQt(elided(utf8, 1000)).toHtmlEscaped();
}

/// In a grey that suits a light background and a dark one.
inline QString faint(const QString& html) {
  return "<span style='color:#7b8494'>" + html + "</span>";
}

/// Messages start in lower case, to follow "error: ". This capitalises one whose first word is
/// plainly a word, and not a file's name.
inline QString asSentence(QString message) {
  const QString first = message.section(' ', 0, 0);
  if (!first.isEmpty() && !first.contains(':') && !first.contains('.') && !first.contains('/')) {
    message[0] = message[0].toUpper();
  }
  return message;
}

}  // namespace streamscope
