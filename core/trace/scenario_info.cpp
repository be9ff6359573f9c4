#include "core/trace/scenario_info.h"

#include "core/scenario/variants.h"

namespace streamscope {

void setScenario(Trace& trace, const Scenario& scenario, const ScenarioSource& source) {
  trace.info.title = scenario.fields["title"].text;
  trace.info.scenario = source;
  trace.info.scenario.choices.variant = chosenVariant(scenario, source.choices).key;
}

std::string heading(const Scenario& scenario, const ScenarioSource& source) {
  Trace trace;
  setScenario(trace, scenario, source);
  return heading(trace);
}

}  // namespace streamscope
