#include "core/4_ingest/importers/json_repair.h"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "core/1_base/plain_text.h"

namespace streamscope {
namespace {

std::string_view afterSpace(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(kJsonSpace), text.size()));
}

/// Whether a quote with `rest` behind it can end a string.
bool closes(std::string_view rest) {
  rest = afterSpace(rest);
  if (!rest.starts_with(',')) {
    return rest.empty() || rest.find_first_of(":}]") == 0;
  }
  rest = afterSpace(rest.substr(1));
  return rest.empty() || rest.find_first_of("\"{}[]-0123456789") == 0 || rest.starts_with("null") ||
         rest.starts_with("true") || rest.starts_with("false");
}

/// Whether `rest` goes on with another member, as it does after a name that ends in a backslash.
bool startsMember(std::string_view rest) {
  if (!rest.starts_with(',')) {
    return false;
  }
  rest = afterSpace(rest.substr(1));
  const std::size_t end = rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz", 1);
  return rest.starts_with('"') && end > 1 && end < rest.size() &&
         rest.substr(end).starts_with("\":");
}

/// Of the escape with which `text` starts; 0 if it is not one.
std::size_t escapeLength(std::string_view text) {
  if (text.starts_with("\\u")) {
    const auto isHex = [](unsigned char c) { return std::isxdigit(c) != 0; };
    return text.size() >= 6 && std::ranges::all_of(text.substr(2, 4), isHex) ? 6 : 0;
  }
  if (text.starts_with("\\\"")) {
    return startsMember(text.substr(2)) ? 0 : 2;
  }
  return text.substr(1, 1).find_first_of("\\/bfnrt") == 0 ? 2 : 0;
}

/// Of the character or the escape with which `text` starts. Returns its length.
std::size_t copyCharacter(std::string_view text, std::string& out) {
  const auto byte = static_cast<unsigned char>(text[0]);
  std::size_t length = byte < ' ' || byte == '"' ? 0 : 1;
  if (byte == '\\') {
    length = escapeLength(text);
  } else if (byte >= 0x80) {
    length = characterLength(text);
  }
  if (length > 0) {
    out += text.substr(0, length);
    return length;
  }
  out += fmt::format("\\u{:04x}", byte >= 0x80 ? 0xFFFD : byte);
  return 1;
}

}  // namespace

void copyJsonPunctuation(char c, std::string& out) {
  if (c == '}' || c == ']') {
    const std::size_t last = out.find_last_not_of(kJsonSpace);
    out.resize(last < out.size() && out[last] == ',' ? last : out.size());
  }
  out += c;
}

std::optional<std::size_t> copyJsonString(std::string_view text, std::string& out) {
  const std::size_t before = out.size();
  out += '"';
  for (std::size_t at = 1; at < text.size(); at += copyCharacter(text.substr(at), out)) {
    if (text[at] == '"' && closes(text.substr(at + 1))) {
      out += '"';
      return at + 1;
    }
  }
  out.resize(before);
  return std::nullopt;
}

std::optional<std::size_t> copyJsonCollection(std::string_view text, std::string& out) {
  const std::size_t before = out.size();
  std::size_t depth = 0;
  for (std::size_t at = 0; at < text.size();) {
    const char c = text[at];
    if (c == '"') {
      at += copyJsonString(text.substr(at), out).value_or(text.size());
      continue;
    }
    copyJsonPunctuation(c, out);
    ++at;
    depth += c == '{' || c == '[' ? 1 : 0;
    if ((c == '}' || c == ']') && --depth == 0) {
      return at;
    }
  }
  out.resize(before);
  return std::nullopt;
}

}  // namespace streamscope
