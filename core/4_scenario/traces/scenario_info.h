#pragma once

#include <string>

#include "core/3_trace/trace.h"
#include "core/4_scenario/document/scenario.h"
#include "core/4_scenario/program/program.h"

// What a trace says of its scenario. `scenario` is always what `source` parses to.
namespace streamscope {

/// Gives the trace its title and its scenario, with the variant named even if none was asked for.
/// Of the scenario's path it keeps only the file's name, as a trace is made to be passed on.
void setScenario(Trace& trace, const Scenario& scenario, const ScenarioSource& source);

/// Gives a trace of `program` the edges of its graphs, of which tracers record nothing.
void addGraphEdges(Trace& trace, const Program& program);

/// The heading that a trace of it would have.
std::string heading(const Scenario& scenario, const ScenarioSource& source);

}  // namespace streamscope
