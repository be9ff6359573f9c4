#pragma once

#include <string>
#include <vector>

#include "core/3_trace/source.h"
#include "core/4_scenario/document/scenario.h"

namespace streamscope {

/// The values worth trying for a parameter: the stops of a slider, or the entries of a menu.
struct ParameterRange {
  std::string name;
  std::vector<std::string> values;  ///< They include the one that it has.
  bool isNumeric = false;           ///< If so, `values` are in rising order.
};

/// One for each parameter that has a plain value and an alternative to it. Numbers range around
/// those that the scenario and its variants give, within the bounds of the fields that they fill.
/// Words come from those fields' choices and from the variants. Throws `Error`.
std::vector<ParameterRange> parameterRanges(const Scenario& scenario, const Choices& choices);

/// Changes a parameter where it gets its value: in the chosen variant, or else in `params`.
void setParameter(Scenario& scenario, const Choices& choices, const std::string& name,
                  const std::string& value);

}  // namespace streamscope
