#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/painter.h"
#include "app/cli/scenario_input.h"
#include "app/cli/text_report.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/codegen/cuda_source.h"
#include "core/formats/export.h"
#include "core/formats/open_trace.h"
#include "core/lessons/lessons.h"

namespace streamscope::cli {
namespace {

TimeRange rangeNamed(const Trace& trace, const std::string& name) {
  std::vector<std::string_view> known;
  for (const RangeId id : trace.ranges.ids()) {
    const Range range = trace.ranges[id];
    if (trace.strings[range.name] == name) {
      return {range.start, range.end};
    }
    constexpr std::size_t kMostSuggested = 1000;
    if (range.kind == RangeKind::Annotation && known.size() < kMostSuggested &&
        std::ranges::count(known, trace.strings[range.name]) == 0) {
      known.push_back(trace.strings[range.name]);
    }
  }
  throw Error(Fault::BadInput, fmt::format("--range: the trace has none called '{}'{}", name,
                                           known.empty() ? "" : suggestion(name, known)));
}

std::optional<TimeRange> rangeOf(const ExportOptions& options, const Trace& trace) {
  if (!options.range.empty()) {
    return rangeNamed(trace, options.range);
  }
  const TimeRange extent = extentWithRanges(trace);
  if (options.from.empty() && options.to.empty()) {
    return std::nullopt;
  }
  const TimeRange range{options.from.empty() ? extent.start : parseTime("--from", options.from),
                        options.to.empty() ? extent.end : parseTime("--to", options.to)};
  if (range.start >= extent.end) {
    throw Error(Fault::BadInput, fmt::format("--from: the trace ends at {}, before {}",
                                             formatDuration(extent.end), options.from));
  }
  if (range.duration() <= 0) {
    throw Error(Fault::BadInput, "--to must be later than --from");
  }
  return range;
}

void exportPicture(const ExportOptions& options, std::optional<TimeRange> range) {
  std::vector<std::string> arguments{fmt::format("--picture-width={}", options.width)};
  if (range) {
    arguments.push_back(fmt::format("--from-ns={}", range->start));
    arguments.push_back(fmt::format("--to-ns={}", range->end));
  }
  if (options.waits) {
    arguments.emplace_back("--waits=on");
  }
  if (options.criticalPath) {
    arguments.emplace_back("--critical-path=on");
  }
  arguments.insert(arguments.end(), {"--", options.trace});

  paint(options.output, options.theme, arguments);
}

/// Of a scenario, or of the one that a trace is a run of.
void exportSource(const ExportOptions& options) {
  if (!options.from.empty() || !options.to.empty() || !options.range.empty()) {
    throw Error(Fault::BadInput, "--range, --from and --to are for timelines, not for CUDA source");
  }
  ScenarioInput input{findScenarioFile(options.trace)};
  if (std::error_code error; is_regular_file(input.file, error) && looksLikeTrace(input.file)) {
    input.source = openTrace(input.file).info.scenario;
    if (input.source.text.empty()) {
      throw Error(
          Fault::BadInput,
          fmt::format("{} is a trace with no scenario; make one with -o NAME.yaml, and export that",
                      options.trace));
    }
    if (options.choices != Choices()) {
      throw Error(
          Fault::BadInput,
          fmt::format("{} is a trace; for --variant and --set, export the scenario's own file",
                      options.trace));
    }
  } else {
    input = readScenario(options.trace, options.choices);
  }
  checkOutput(options.output, input);
  const CudaSource source = cudaSourceOf(input.source);
  std::ranges::for_each(problemLines(source.problems), tell);
  writeAtomically(options.output, source.text);
}

}  // namespace

int exportTrace(const ExportOptions& options) {
  if ((options.waits || options.criticalPath) &&
      (isCudaSourceName(options.output) || !isPicture(exportFormatOf(options.output)))) {
    throw Error(Fault::BadInput,
                "--waits and --critical-path are for pictures; 'streamscope explain --json --ops' "
                "gives them as data");
  }
  if (isCudaSourceName(options.output)) {
    exportSource(options);
    return 0;
  }
  if (options.choices != Choices()) {
    throw Error(Fault::BadInput,
                "--variant and --set are for exporting a scenario, with -o NAME.cu");
  }
  const ExportFormat format = exportFormatOf(options.output);
  if (std::error_code error; std::filesystem::equivalent(options.output, options.trace, error)) {
    throw Error(Fault::BadInput, "-o names the trace itself; choose another file");
  }
  checkWritable(options.output);
  const Trace trace = openWithProgress(options.trace);
  for (const std::string& warning : trace.info.warnings) {
    tell("note: " + warning);
  }
  const std::optional<TimeRange> range = rangeOf(options, trace);
  if (isPicture(format)) {
    exportPicture(options, range);
  } else {
    for (const std::string& warning : exportData(trace, range, options.output)) {
      tell("note: " + warning);
    }
  }
  return 0;
}

}  // namespace streamscope::cli
