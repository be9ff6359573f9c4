#pragma once

#include <string>

#include "core/scenario/yaml_reader.h"

namespace streamscope {

/// Writes YAML that `readYaml` reads back to the same values and comments, in the style of a
/// hand-written scenario: a step on one line where it fits. (yaml-cpp's emitter cannot place
/// comments so.)
std::string writeYaml(const YamlDocument& document);

}  // namespace streamscope
