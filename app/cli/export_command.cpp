#include <filesystem>

#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/base/files.h"
#include "core/base/installation.h"
#include "core/formats/export.h"
#include "core/formats/open_trace.h"
#include "core/run/child_process.h"

namespace streamscope::cli {
namespace {

std::optional<TimeRange> rangeOf(const ExportOptions& options, TimeRange extent) {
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

/// Has the desktop program draw it with no display, so that there is one renderer.
void exportPicture(const ExportOptions& options, std::optional<TimeRange> range) {
  if (!isPresent(installation::desktopProgram())) {
    throw Error(Fault::Machine,
                "pictures are drawn by streamscope-gui, which this build lacks; "
                "JSON and CSV work without it");
  }
  std::vector<std::string> arguments{"-platform", "offscreen", "--picture=" + options.output,
                                     "--theme=" + options.theme,
                                     fmt::format("--picture-width={}", options.width)};
  if (range) {
    arguments.push_back(fmt::format("--from-ns={}", range->start));
    arguments.push_back(fmt::format("--to-ns={}", range->end));
  }
  arguments.insert(arguments.end(), {"--", options.trace});

  ChildProcess painter(installation::desktopProgram(), arguments, {});
  while (painter.exchange(std::chrono::seconds(1), [](std::string_view /*output*/) {})) {
  }
  const ChildProcess::Ending ending = painter.wait();
  if (ending.succeeded()) {
    return;
  }
  const std::string message(painter.lastError());
  for (const Fault fault : {Fault::BadInput, Fault::Machine}) {
    if (ending.exitCode == exitCode(fault)) {
      throw Error(fault, message);
    }
  }
  throw Error(Fault::Machine, fmt::format("streamscope-gui {}: {}", ending.describe(), message));
}

}  // namespace

int exportTrace(const ExportOptions& options) {
  const ExportFormat format = exportFormatOf(options.output);
  if (std::error_code error; std::filesystem::equivalent(options.output, options.trace, error)) {
    throw Error(Fault::BadInput, "-o names the trace itself; choose another file");
  }
  checkWritable(options.output);
  const Trace trace = openTrace(options.trace);
  for (const std::string& warning : trace.info.warnings) {
    tell("note: " + warning);
  }
  const std::optional<TimeRange> range = rangeOf(options, extentOf(trace));
  if (isPicture(format)) {
    exportPicture(options, range);
  } else {
    exportData(trace, range, options.output);
  }
  return 0;
}

}  // namespace streamscope::cli
