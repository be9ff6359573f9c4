#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

// Profilers write names into JSON without escaping them. These copy such text as valid JSON: with
// control characters, stray quotes and backslashes escaped, and bad UTF-8 replaced. They also drop
// the trailing commas that an edit leaves.
namespace streamscope {

/// Each adds to `out` the string, or the object or array, with which `text` starts, and returns its
/// length in `text`. If `text` ends too soon to tell, it returns nothing, and `out` is as it was.
std::optional<std::size_t> copyJsonString(std::string_view text, std::string& out);
std::optional<std::size_t> copyJsonCollection(std::string_view text, std::string& out);

/// Adds a character that is outside any string.
void copyJsonPunctuation(char c, std::string& out);

inline constexpr std::string_view kJsonSpace = " \t\r\n";

}  // namespace streamscope
