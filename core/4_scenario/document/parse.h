#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/4_scenario/document/scenario.h"

namespace streamscope {

/// Reads UTF-8 YAML and checks its structure against the schema, but evaluates nothing.
/// Throws `ScenarioError`.
Scenario parseScenario(const std::string& text, std::string_view fileName);

/// The steps in a YAML list of them, or in a whole scenario. Throws `ScenarioError`.
std::vector<Step> parseSteps(const std::string& text);

/// A scenario file's text, as UTF-8.
std::string readScenarioText(const std::filesystem::path& path);

/// Refuses a scenario or a profile of another version. Call it first, since a newer file would
/// otherwise fail on whatever is new in it.
void checkVersion(const Node& root, std::string_view files, int version);

}  // namespace streamscope
