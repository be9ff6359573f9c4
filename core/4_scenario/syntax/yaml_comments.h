#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "core/4_scenario/syntax/yaml_reader.h"

namespace streamscope {

/// Finds the comments in `text`, which yaml-cpp drops, and gives each to the outermost value that
/// starts on its line or, failing that, on the next line with one. `quotedScalars` are the rising
/// offsets of the quoted and block scalars, inside which "#" is only text.
void attachComments(std::string_view text, std::span<const std::size_t> quotedScalars,
                    YamlDocument& document);

/// What is left of `text` without its comments, and without the spaces before them.
std::string textBetweenComments(std::string_view text, std::span<const std::size_t> quotedScalars);

}  // namespace streamscope
