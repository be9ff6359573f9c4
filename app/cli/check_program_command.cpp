#include <filesystem>

#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/guest_program.h"
#include "app/cli/output_guard.h"
#include "app/cli/recording_output.h"
#include "app/cli/terminal.h"
#include "core/1_base/files.h"
#include "core/1_base/installation.h"
#include "core/2_rules/gpu_limits.h"
#include "core/3_trace/records/spool.h"
#include "core/4_ingest/importers/spool_folder.h"
#include "core/7_session/report/json_report.h"
#include "core/7_session/report/text_report.h"
#include "core/7_session/run/command_name.h"
#include "core/7_session/run/sanitizer_api.h"

namespace streamscope::cli {
namespace {

namespace fs = std::filesystem;

fs::path requireSanitizerApi() {
  if (!isPresent(installation::watcher())) {
    throw Error(Fault::NoGpu,
                "this Streamscope was built without CUDA 13 and its Sanitizer API, so it cannot "
                "check programs; 'streamscope doctor' says how to fix that");
  }
  fs::path library = findSanitizerApi();
  if (library.empty()) {
    throw Error(Fault::NoGpu, "{}. {}", kNoSanitizerApi, kSanitizerApiAdvice);
  }
  return library;
}

void checkOutputs(const CheckOptions& options) {
  if (!options.output.empty()) {
    checkTraceName(options.output);
    checkOutputOfProgram(options, options.command);
  }
  if (!options.report.empty()) {
    checkOutputOfProgram({options.report, options.overwrite, "--report"}, options.command);
    if (!options.output.empty() && fs::weakly_canonical(fs::absolute(options.report)) ==
                                       fs::weakly_canonical(fs::absolute(options.output))) {
      throw Error(Fault::BadInput, "-o and --report name the same file");
    }
  }
}

/// The watcher's own kernels must not hold up another stream that shares their hardware queue.
std::vector<std::string> variablesOfCheck(const CheckOptions& options, const fs::path& folder,
                                          const fs::path& library) {
  return {fmt::format("{}={}", kCudaHook, installation::watcher().native()),
          fmt::format("{}={}", spool::kFolderVariable, folder.native()),
          fmt::format("{}={}", spool::kSanitizerVariable, library.native()),
          fmt::format("{}={}", spool::kKeepsWorkVariable, options.output.empty() ? "" : "1"),
          fmt::format("{}={}", spool::kEveryLaunchVariable, options.everyLaunch ? "1" : ""),
          fmt::format("CUDA_DEVICE_MAX_CONNECTIONS={}", kMostConnections)};
}

Trace takeTrace(const fs::path& folder, const std::string& title, ChildProcess::Ending ending) {
  const ProgressLine line("reading the results");
  stopRecorders(folder);
  const bool usedCuda = isSpoolFolder(folder);
  Trace trace = readSpoolFolder(folder);
  if (!usedCuda) {
    trace.info.warn(WarningKind::NotTraced,
                    "no process of the program started CUDA, so nothing was checked");
  }
  if (!ending.succeeded()) {
    trace.info.warn(WarningKind::OtherLoss, fmt::format("{} {}", title, ending.describe()));
  }
  return trace;
}

void save(const CheckOptions& options, const Trace& trace, const std::vector<ReportedRace>& races) {
  if (!options.report.empty()) {
    writeAtomically(options.report, jsonCheck(trace, races));
  }
  if (!options.output.empty()) {
    const bool isSaved = saveRecording(trace, options.output);
    tell(isSaved ? fmt::format("Wrote {}", options.output)
                 : fmt::format("Nothing was recorded, so {} is left as it was.", options.output));
  }
}

int runAndReport(const CheckOptions& options, const std::string& title, const fs::path& library) {
  const fs::path beside = options.output.empty() ? options.report : options.output;
  const fs::path folder =
      makeSpoolFolder(beside.empty() ? fs::temp_directory_path() / "streamscope" : beside, title);
  writeAtomically(folder / spool::kCheckedFile, "");
  Guest program({options.command, variablesOfCheck(options, folder, library)}, folder);
  const Trace trace = takeTrace(folder, title, program.await([] {}));
  const std::vector<ReportedRace> races = racesOf(trace, toolkitOf(trace));
  std::ranges::for_each(checkLines(trace, races), tell);
  try {
    save(options, trace, races);
  } catch (const Error& error) {
    throw Error(error.fault(), "{}. The results are in {}, which opens as a trace", error.what(),
                folder.native());
  }
  std::error_code ignored;
  fs::remove_all(folder, ignored);
  if (!races.empty()) {
    return 1;
  }
  return wasFullyChecked(trace) ? 0 : exitCode(Fault::Machine);
}

}  // namespace

int checkProgram(CheckOptions options) {
  checkOutputs(options);
  requireNoOtherProfiler();
  const fs::path library = requireSanitizerApi();
  const std::string title = nameOfCommand(options.command).title();
  std::vector<SourceCopy> sources = sourcesOfProgram(options.command.front());
  if (sources.empty()) {
    return runAndReport(options, title, library);
  }
  return endLikewise(withCompiled(std::move(sources), title, false, [&](std::string program) {
    options.command.front() = std::move(program);
    return ChildProcess::Ending{runAndReport(options, title, library)};
  }));
}

}  // namespace streamscope::cli
