#pragma once

#include <string>
#include <vector>

#include "core/4_scenario/document/scenario.h"

namespace streamscope {

/// Every comment line, without its "#", sorted.
std::vector<std::string> commentsOf(const Scenario& scenario);

}  // namespace streamscope
