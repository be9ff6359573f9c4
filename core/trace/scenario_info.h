#pragma once

#include <string>

#include "core/scenario/scenario.h"
#include "core/trace/trace.h"

// What a trace says of its scenario. In both, `scenario` is what `source` parses to.
namespace streamscope {

/// Gives the trace its title and its scenario, with the variant named even if none was asked for.
void setScenario(Trace& trace, const Scenario& scenario, const ScenarioSource& source);

/// The heading that a trace of it would have.
std::string heading(const Scenario& scenario, const ScenarioSource& source);

}  // namespace streamscope
