#pragma once

#include <string>
#include <string_view>

namespace streamscope {

/// Whether `bytes` start with UTF-16's byte order mark.
inline bool isUtf16(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
}

/// Turns a text file's bytes into UTF-8 with "\n" line ends. Reads UTF-8 with or without a byte
/// order mark, and UTF-16 with one. Anything else is an `Error` that names `fileName` and the line.
std::string decodeText(std::string_view bytes, std::string_view fileName);

}  // namespace streamscope
