#include "core/1_base/plain_text.h"

#include <algorithm>
#include <bit>

#include <utf8cpp/utf8.h>

namespace streamscope {
namespace {

/// Of the sequence with which `text` starts, at an ESC. They are those of ECMA-48.
std::size_t sequenceLength(std::string_view text) {
  if (text.starts_with("\x1B]")) {  // A title or a link, up to a bell or the next ESC.
    return std::min(text.find_first_of("\a\x1B", 2), text.size());
  }
  const bool hasParameters = text.starts_with("\x1B[");
  std::size_t at = hasParameters ? 2 : 1;
  while (at < text.size() && text[at] >= ' ' && text[at] <= (hasParameters ? '?' : '/')) {
    ++at;
  }
  return at < text.size() && text[at] >= '0' && text[at] <= '~' ? at + 1 : at;
}

}  // namespace

std::size_t characterLength(std::string_view text) {
  const auto length =
      static_cast<std::size_t>(std::countl_one(static_cast<unsigned char>(text[0])));
  const std::string_view character = text.substr(0, length);
  return utf8::is_valid(character.begin(), character.end()) ? length : 0;
}

bool isControl(std::string_view character) {
  const auto isIn = [&](std::string_view first, std::string_view last) {
    return character >= first && character <= last;
  };
  // NOLINTBEGIN(misc-misleading-bidirectional): those are what it looks for.
  return character < " " || isIn("\x7F", "\u009F") || isIn("\u2028", "\xE2\x80\xAE") ||
         isIn("\xE2\x81\xA6", "\xE2\x81\xA9") || isIn("\xEF\xBF\xBE", "\xEF\xBF\xBF");
  // NOLINTEND(misc-misleading-bidirectional)
}

bool hasUpperControl(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    const std::size_t length = byte > 0x7F ? characterLength(text.substr(at)) : 0;
    if (byte == 0x7F || (length > 0 && isControl(text.substr(at, length)))) {
      return true;
    }
  }
  return false;
}

std::string plainText(std::string_view text) {
  const auto isOrdinary = [](char c) { return c >= ' ' && c <= '~'; };
  std::string plain;
  while (!text.empty()) {
    std::size_t length = 1;
    if (isOrdinary(text[0])) {
      length = std::ranges::find_if_not(text, isOrdinary) - text.begin();
      plain += text.substr(0, length);
    } else if (text[0] == '\x1B') {
      length = sequenceLength(text);
    } else if (text[0] >= '\t' && text[0] <= '\r') {
      length = std::min(text.find_first_not_of("\t\n\v\f\r"), text.size());
      plain += plain.empty() || length == text.size() ? "" : " ";
    } else if (const std::size_t valid = characterLength(text); valid > 0) {
      length = valid;
      plain += text.substr(0, isControl(text.substr(0, length)) ? 0 : length);
    } else if (static_cast<unsigned char>(text[0]) >= 0x80) {
      plain += "\uFFFD";
    }
    text.remove_prefix(length);
  }
  return plain;
}

}  // namespace streamscope
