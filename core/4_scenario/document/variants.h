#pragma once

#include "core/3_trace/source.h"
#include "core/4_scenario/document/scenario.h"

namespace streamscope {

/// The variant that `choices` selects, or an empty node if the scenario has none.
/// Throws `ScenarioError` for an unknown name.
const Node& chosenVariant(const Scenario& scenario, const Choices& choices);

/// The scenario's `params`, with the chosen variant's values and then the overrides put in.
Node chosenParameters(const Scenario& scenario, const Choices& choices);

/// The parameter that an override such as "n = 4" is for.
std::string_view overriddenName(std::string_view assignment);

/// Takes away the overrides of a parameter. Returns whether there were any.
bool dropOverride(Choices& choices, std::string_view parameter);

}  // namespace streamscope
