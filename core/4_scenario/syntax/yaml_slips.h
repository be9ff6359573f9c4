#pragma once

#include <string>
#include <string_view>

#include "core/4_scenario/syntax/scenario_error.h"

// Where files as people save them and yaml-cpp do not get on.
namespace streamscope {

/// yaml-cpp's messages name its own states; this names the slip that usually leads to one.
ScenarioError explainSyntaxError(const std::string& text, SourcePosition position,
                                 const std::string& message);

/// JSON escapes a character beyond U+FFFF as two halves, which YAML does not allow. In text that is
/// JSON, this joins them into YAML's one long escape.
std::string withSurrogatesJoined(std::string_view text);

}  // namespace streamscope
