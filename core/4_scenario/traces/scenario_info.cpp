#include "core/4_scenario/traces/scenario_info.h"

#include <filesystem>

#include "core/4_scenario/document/variants.h"

namespace streamscope {

void setScenario(Trace& trace, const Scenario& scenario, const ScenarioSource& source) {
  trace.info.title = scenario.fields["title"].text;
  trace.info.scenario = source;
  trace.info.scenario.name = std::filesystem::path(source.name).filename();
  trace.info.scenario.choices.variant = chosenVariant(scenario, source.choices).key;
}

void addGraphEdges(Trace& trace, const Program& program) {
  if (program.graphs.empty()) {
    return;
  }
  for (const CallId id : trace.calls.ids()) {
    const CallPosition position = trace.calls[id].position;
    if (const auto* launch = position ? program[position].as<program::LaunchGraph>() : nullptr) {
      trace.calls.set<&Call::graph>(id, launch->graph.value() + 1);
    }
  }
  for (std::uint32_t graph = 0; graph < program.graphs.size(); ++graph) {
    const std::vector<program::Graph::Node>& nodes = program.graphs[graph].nodes;
    for (std::uint32_t node = 0; node < nodes.size(); ++node) {
      for (const std::uint32_t earlier : nodes[node].after) {
        trace.graphEdges.add({graph + 1, earlier + 1, node + 1});
      }
    }
  }
}

std::string heading(const Scenario& scenario, const ScenarioSource& source) {
  Trace trace;
  setScenario(trace, scenario, source);
  return heading(trace);
}

}  // namespace streamscope
