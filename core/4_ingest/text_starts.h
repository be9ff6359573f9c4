#pragma once

#include <cstddef>
#include <string_view>

// What the first bytes of a text file say about it.
namespace streamscope {

/// This many bytes are enough to tell what a file is.
inline constexpr std::size_t kSniffedBytes = 65'536;

bool isBlank(std::string_view start);
bool isStartOfJson(std::string_view start);
bool hasKeysOfJsonTrace(std::string_view start);
/// Of JSON: whether it is an array of whole traces, as `jq -s` makes.
bool isListOfTraces(std::string_view start);

}  // namespace streamscope
