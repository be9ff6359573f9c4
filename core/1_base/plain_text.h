#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace streamscope {

/// Of the UTF-8 character with which `text` starts, which is not ASCII; 0 if it is not valid.
std::size_t characterLength(std::string_view text);

/// Whether a UTF-8 character does something rather than shows something: it steers a terminal,
/// turns the direction of the text around it, or is forbidden in XML.
bool isControl(std::string_view character);

/// Whether it has such a character above the space.
bool hasUpperControl(std::string_view text);

/// `text` as one line of valid UTF-8 with nothing that steers a terminal. Escape sequences and
/// control characters go, tabs and line breaks become spaces, and bad bytes are replaced.
std::string plainText(std::string_view text);

}  // namespace streamscope
