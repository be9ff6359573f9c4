#include <algorithm>

#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/gates.h"
#include "app/cli/range_options.h"
#include "app/cli/scenario_input.h"
#include "app/cli/terminal.h"
#include "core/1_base/text.h"
#include "core/4_analysis/waits/kept_waits.h"
#include "core/4_scenario/profile/profile_file.h"
#include "core/7_session/report/json_report.h"
#include "core/7_session/report/text_report.h"

namespace streamscope::cli {
namespace {

std::vector<FindingKind> gatesOf(const ExplainOptions& options) {
  std::vector<FindingKind> gates;
  for (const std::string& id : options.failOn) {
    const std::optional<FindingKind> kind = enumFromName<FindingKind>(lowerCase(trimmed(id)));
    if (!kind) {
      throw Error(Fault::BadInput, "--fail-on: no finding is called '{}'{}", id,
                  suggestion(id, kEnumNames<FindingKind>));
    }
    gates.push_back(*kind);
  }
  return gates;
}

Trace chosenPartOf(Trace trace, const RangeChoice& choice) {
  const std::optional<TimeRange> range = choice.in(trace);
  if (!range) {
    return trace;
  }
  Trace part = explainedExcerpt(trace, *range);
  if (part.ops.empty() && part.calls.empty()) {
    const TimeRange work = extentOf(trace);
    throw Error(Fault::BadInput, "that range has no calls or work; the trace's are from {} to {}",
                formatDuration(work.start), formatDuration(work.end));
  }
  return part;
}

Report explainWithProgress(const AnalysedTrace& run, const ExplainOptions& options) {
  const ScenarioSource& source = run.trace.info.scenario;
  const ProgressLine line(source.text.empty() ? "analysing" : "trying fixes");
  Report report =
      explainRun(run, {.profile = options.profile,
                       .folder = std::filesystem::path(options.traces.front()).parent_path()});
  report.byKernel = options.kernels;
  if (!report.fixes.device.empty()) {
    tellIfMachineIsIgnored(source, options.profile);
  }
  return report;
}

}  // namespace

int explain(const ExplainOptions& options) {
  const std::vector<FindingKind> gates = gatesOf(options);
  const RangeChoice range = rangeOf(options);
  if (!options.profile.empty()) {
    loadProfile(options.profile);  // A slip here is the user's, unlike one inside the trace.
  }
  const ProgressLine line("analysing");
  const bool needsAllRanks =
      options.ops || options.kernels || range.from || range.to || !range.name.empty();
  const std::shared_ptr<const AnalysedTrace> analysed =
      needsAllRanks ? std::make_shared<const AnalysedTrace>(
                          chosenPartOf(openWithProgress(options.traces), range))
                    : analyseWithProgress(options.traces);
  const AnalysedTrace& run = *analysed;
  const Report report = explainWithProgress(run, options);
  tellNotes(report.warnings);
  print(options.json ? jsonReport(report, options.ops)
                     : textReport(report, options.ops, outputStyle()));

  if (!gates.empty()) {
    requireComplete(run.trace, "--fail-on", "the trace");
  }
  int code = 0;
  for (const FindingKind gate : gates) {
    if (findingOf(run.analysis.findings, gate) != nullptr) {
      tell(fmt::format("failed: the trace has the finding {}", nameOf(gate)));
      code = 1;
    }
  }
  return code;
}

}  // namespace streamscope::cli
