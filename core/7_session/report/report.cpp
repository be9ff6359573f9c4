#include "core/7_session/report/report.h"

#include <fmt/core.h>

#include "core/4_scenario/document/parse.h"
#include "core/4_scenario/expand/expand.h"

namespace streamscope {

Report explainRun(const AnalysedTrace& run, const RunTarget& target) {
  const Trace& trace = run.trace;
  const ScenarioSource& source = trace.info.scenario;
  Report report{.run = run, .warnings = textsOf(trace.info.warnings), .inFull = true};
  if (source.text.empty()) {
    return report;
  }
  if (trace.calls.size() > kMostCallsToFix) {
    report.warnings.push_back(
        fmt::format("no fixes were tried, as the scenario makes over {} calls", kMostCallsToFix));
    return report;
  }
  try {
    const Scenario scenario = parseScenario(source.text, source.name);
    report.fixes = proposeFixes(scenario, source.choices, run,
                                profileFor(expand(scenario, source.choices), target, trace));
    report.problems = report.fixes.problems;
  } catch (const Error& error) {
    report.warnings.push_back(fmt::format("no fixes were tried: {}", error.what()));
  }
  return report;
}

}  // namespace streamscope
