#include <filesystem>

#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/scenario_input.h"
#include "app/cli/text_analysis.h"
#include "core/analysis/summary.h"
#include "core/base/environment.h"
#include "core/base/files.h"
#include "core/base/installation.h"
#include "core/formats/sstrace.h"
#include "core/record/command_name.h"
#include "core/record/spool.h"
#include "core/record/spool_folder.h"
#include "core/record/watched_program.h"

namespace streamscope::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kCudaHook = "CUDA_INJECTION64_PATH";
constexpr const char* kNvtxHook = "NVTX_INJECTION64_PATH";

void requireRecorder() {
  if (!isPresent(installation::recorder())) {
    throw Error(Fault::NoGpu,
                "this Streamscope was built without CUDA, so it cannot record; 'streamscope "
                "doctor' says how to mend that");
  }
  if (!environmentVariable(kCudaHook).empty()) {
    throw Error(Fault::BadInput,
                fmt::format("another profiler is attached, and CUDA allows only one: {} is set",
                            kCudaHook));
  }
}

/// Never one that is there already.
fs::path defaultOutput(const CommandName& name) {
  const std::string stem = fs::path(name.subject.empty() ? name.program : name.subject).stem();
  fs::path output = stem + ".sstrace";
  for (int number = 2; isPresent(output); ++number) {
    output = fmt::format("{}-{}.sstrace", stem, number);
  }
  return output;
}

/// When the recording is to begin and to end; 0 for with the program.
TimeRange windowOf(const RecordOptions& options) {
  const Nanos from =
      spool::now() + (options.delay.empty() ? 0 : parseTime("--delay", options.delay));
  const Nanos duration = options.duration.empty() ? 0 : parseTime("--duration", options.duration);
  if (!options.duration.empty() && duration == 0) {
    throw Error(Fault::BadInput, "--duration must be more than nothing");
  }
  return {options.delay.empty() ? 0 : from, duration == 0 ? 0 : from + duration};
}

std::vector<std::string> variablesFor(const fs::path& folder, TimeRange window, bool gpuOnly) {
  const auto set = [](const char* name, const auto& value) {
    return fmt::format("{}={}", name, value);
  };
  std::vector<std::string> variables{
      set(kCudaHook, installation::recorder().native()),
      set(spool::kFolderVariable, folder.native()), set(spool::kFromVariable, window.start),
      set(spool::kUntilVariable, window.end), set(spool::kGpuOnlyVariable, gpuOnly ? 1 : 0)};
  if (!gpuOnly) {
    variables.push_back(set(kNvtxHook, installation::recorder().native()));
  }
  return variables;
}

/// Standard output is the program's, so all this goes with the messages.
void report(Trace trace, const fs::path& output) {
  if (trace.ops.empty()) {
    return tell(
        fmt::format("Wrote {}. Did the program use a GPU while it was recorded?", output.native()));
  }
  const Summary summary = summarise(trace);
  tell(fmt::format("Recorded {}, {}", describeWork(summary), provenance(trace)));
  tell(describeTimes(summary));
  std::ranges::for_each(findingLines(AnalysedTrace(std::move(trace))), tell);
  tell(fmt::format("Wrote {0}; 'streamscope explain {0}' says why its work waited.",
                   output.native()));
}

/// Returns whether all went well. If not, the folder stays, as all that there is of the recording.
bool save(const fs::path& folder, const fs::path& output) {
  try {
    stopRecorders(folder);
    Trace trace = readSpoolFolder(folder);
    const bool keepsOld =
        trace.calls.empty() && trace.ops.empty() && trace.ranges.empty() && isPresent(output);
    if (!keepsOld) {
      saveTrace(trace, output);
    }
    std::error_code ignored;
    fs::remove_all(folder, ignored);
    for (const std::string& warning : trace.info.warnings) {
      tell("note: " + warning);
    }
    keepsOld ? tell(fmt::format("Nothing was recorded, so {} is left as it was.", output.native()))
             : report(std::move(trace), output);
    return true;
  } catch (const std::exception& error) {
    tell(fmt::format("error: {}. The recording is in {}, which opens as a trace", error.what(),
                     folder.native()));
    return false;
  }
}

}  // namespace

int record(const RecordOptions& options) {
  using News = WatchedProgram::News;
  requireRecorder();
  const CommandName name = nameOfCommand(options.command);
  const std::string title = name.title();
  const fs::path output = options.output.empty() ? defaultOutput(name) : fs::path(options.output);
  checkTraceName(output);
  checkWritable(output);
  const TimeRange window = windowOf(options);
  const fs::path folder = makeSpoolFolder(output, title);

  std::optional<WatchedProgram> program;
  try {
    program.emplace(options.command, variablesFor(folder, window, options.gpuOnly));
  } catch (const Error& /*cannotStart*/) {
    fs::remove_all(folder);
    throw;
  }
  std::optional<bool> saved;
  Nanos interruptedAt = 0;
  for (News news = News::None; news != News::Ended;
       news = program->watch(std::chrono::milliseconds(100))) {
    // Launchers pass a Ctrl-C on, so that one can come twice in a moment.
    if (news == News::Interrupted && interruptedAt == 0) {
      interruptedAt = spool::now();
      interruptRecorders(folder);
      tell(
          "Interrupted. If the program does not end, a second Ctrl-C, or Kill in the window, saves "
          "the trace and ends it.");
    } else if (news == News::Interrupted && spool::now() - interruptedAt > 200 * kMillisecond) {
      stopRecorders(folder);
      program->kill();
    } else if (!saved && window.end != 0 && spool::now() > window.end + spool::kGrace) {
      saved = save(folder, output);
    }
  }
  const ChildProcess::Ending ending = program->ending();
  if (!ending.succeeded()) {
    tell(fmt::format("note: {} {}", title, ending.describe()));
  }
  if (!saved) {
    saved = save(folder, output);
  }
  program.reset();
  return !*saved && ending.succeeded() ? exitCode(Fault::Machine) : endLikewise(ending);
}

}  // namespace streamscope::cli
