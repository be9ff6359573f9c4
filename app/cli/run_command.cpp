#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/output_guard.h"
#include "app/cli/scenario_input.h"
#include "app/cli/terminal.h"
#include "core/3_trace/files/sstrace.h"
#include "core/4_scenario/check/check.h"
#include "core/7_session/report/json_report.h"
#include "core/7_session/report/text_report.h"

namespace streamscope::cli {
namespace {

RunResult runWithProgress(const RunRequest& request, const RunTarget& target,
                          const ProblemSink& onChecked = {}) {
  ProgressLine line(target.remote ? "" : "checking");
  return runScenario(request, target, {.onProgress = line.sink()}, onChecked);
}

/// On the backend that made `trace`, so that a simulation is never set against a measurement.
Nanos wallOfVariant(const std::string& variant, RunRequest request, RunTarget target,
                    const Trace& trace) {
  request.scenario.choices.variant = variant;
  target.backend = trace.info.source == SourceKind::Simulated ? Backend::Sim : Backend::Gpu;
  RunResult result = runWithProgress(request, target);
  return extentOf(wholeTrace(std::move(result.outcome))).duration();
}

/// Returns whether all is as expected. A deadlock is not, unless the scenario expects it.
bool report(const AnalysedTrace& run, const RunResult& result, const RunOptions& options,
            const VariantRunner& runVariant) {
  const bool deadlocks = hasProblem(result.problems, ProblemKind::Deadlock);
  Report report{run, result.problems, textsOf(run.trace.info.warnings)};
  if (!result.outcome.failure || deadlocks) {
    report.verdicts = checkExpectations(run.trace, run.analysis, &result.problems, runVariant);
  }
  if (!result.notice.empty()) {
    report.warnings.push_back(result.notice);
  }
  for (const std::string& warning : report.warnings) {
    if (!result.outcome.failure || warning != result.outcome.failure->what()) {
      tell("note: " + warning);
    }
  }
  print(options.json ? jsonReport(report, options.ops)
                     : textReport(report, options.ops, outputStyle()));
  return std::ranges::all_of(report.verdicts.checked, &Verdict::held) &&
         (!deadlocks || report.verdicts.expectsDeadlock);
}

}  // namespace

int run(const RunOptions& options) {
  const ScenarioInput input = readScenario(options.scenario, options.choices);
  if (!options.output.empty()) {
    checkTraceName(options.output);
    checkOutput(options, input.file);
  }
  const RunRequest request = requestFor(input, options);
  const RunTarget target = targetFor(input, options);
  RunResult result = runWithProgress(request, target, [](const std::vector<Problem>& problems) {
    std::ranges::for_each(problemLines(problems), tell);
  });
  auto& [trace, failure] = result.outcome;

  // The trace is saved first, as it must survive a closed pipe, and reported even if that failed.
  const ProgressLine line("analysing");
  std::optional<Error> unsaved;
  if (trace && !options.output.empty()) {
    try {
      saveTrace(*trace, options.output);
    } catch (const Error& error) {
      unsaved = error;
    }
  }
  bool held = false;
  if (trace) {
    const AnalysedTrace run(std::move(*trace));
    held = report(run, result, options, [&](const std::string& variant) {
      return wallOfVariant(variant, request, target, run.trace);
    });
  }
  if (const std::optional<Error>& error = unsaved ? unsaved : failure) {
    throw withAdvice(*error);
  }
  return held ? 0 : 1;
}

}  // namespace streamscope::cli
