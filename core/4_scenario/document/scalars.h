#pragma once

#include <functional>
#include <string>

#include "core/4_scenario/document/scenario.h"

namespace streamscope {

using ScalarVisitor = std::function<void(std::string& text, const FieldSpec& field)>;

/// Visits every scalar in which expressions work, with the field that it is in.
void forEachScalar(Scenario& scenario, const ScalarVisitor& visit);

}  // namespace streamscope
