#pragma once

#include <string>
#include <vector>

#include "core/4_scenario/syntax/yaml_reader.h"

namespace streamscope {

/// Writes YAML that `readYaml` reads back to the same values and comments, in the style of a
/// hand-written scenario: a step on one line where it fits. (yaml-cpp's emitter cannot place
/// comments so.) `stepLines` gets the line on which each step or thread starts, counted from 1.
std::string writeYaml(const YamlDocument& document, std::vector<int>* stepLines = nullptr);

}  // namespace streamscope
