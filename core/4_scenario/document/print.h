#pragma once

#include <string>

#include "core/4_scenario/document/scenario.h"

namespace streamscope {

/// YAML that `parseScenario` reads back to the same scenario, comments included.
std::string printScenario(const Scenario& scenario);

/// The same, and gives each step the line that it has there, which saves parsing it again.
std::string layOutScenario(Scenario& scenario);

/// Some steps alone, as a YAML list that `parseSteps` reads back.
std::string printSteps(const std::vector<Step>& steps);

}  // namespace streamscope
