#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/guest_program.h"
#include "app/cli/output_guard.h"
#include "app/cli/recording_output.h"
#include "app/cli/terminal.h"
#include "core/1_base/environment.h"
#include "core/1_base/files.h"
#include "core/1_base/installation.h"
#include "core/3_trace/records/rank_variables.h"
#include "core/3_trace/records/spool.h"
#include "core/4_ingest/importers/spool_folder.h"
#include "core/7_session/run/command_name.h"
#include "core/7_session/run/on_demand.h"

namespace streamscope::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kNvtxHook = "NVTX_INJECTION64_PATH";

void requireRecorder() {
  if (!isPresent(installation::recorder())) {
    throw Error(Fault::NoGpu,
                "this Streamscope was built without CUDA, so it cannot record; 'streamscope "
                "doctor' says how to fix that");
  }
  requireNoOtherProfiler();
}

/// Returns the folder that it has left, or nothing if `folder` is empty.
fs::path enter(const std::string& folder) {
  if (folder.empty()) {
    return {};
  }
  fs::path before = fs::current_path();
  const bool inHome = folder == "~" || folder.starts_with("~/");  // No shell has seen a remote one.
  std::error_code error;
  fs::current_path(inHome ? std::string(environmentVariable("HOME")) + folder.substr(1) : folder,
                   error);
  if (error) {
    throw Error(Fault::BadInput, "cannot run in {}: {}", folder, error.message());
  }
  ::setenv("PWD", fs::current_path().c_str(), 1);
  return before;
}

/// A launcher can start `record` itself once for each rank. Each then needs a name of its own.
fs::path outputOf(const RecordOptions& options, const fs::path& base, const std::string& stem) {
  const auto [rank, worldSize] = placeInJob(environmentVariable);
  const fs::path given = base / options.output;
  if (std::error_code error;
      worldSize > 1 && (options.output.empty() || fs::is_directory(given, error))) {
    return defaultOutput(given / fmt::format("{}-rank{}", stem, rank.value()));
  }
  return options.output.empty() ? defaultOutput(base / stem) : given;
}

/// When the recording is to begin and to end; 0 for with the program.
TimeRange windowOf(const RecordOptions& options) {
  const Nanos from =
      spool::now() + (options.delay.empty() ? 0 : parseTime("--delay", options.delay));
  const Nanos duration = options.duration.empty() ? 0 : parseTime("--duration", options.duration);
  if (!options.duration.empty() && duration == 0) {
    throw Error(Fault::BadInput, "--duration must be greater than 0");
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
  if (!installation::cudaLibraries().empty()) {
    variables.push_back(
        set(installation::kRecordersLibrariesVariable, installation::cudaLibraries()));
  }
  return variables;
}

/// Saves the captures that a program asks for itself. The first has the name that was given, and
/// later ones are numbered.
class OwnCaptures {
 public:
  OwnCaptures(const fs::path& folder, fs::path output)
      : folder_(folder), output_(std::move(output)), recording_(folder, output_) {}

  void saveEnded() { save(recording_.takeEnded()); }

  /// Returns whether all were saved. The recording's folder stays if it holds any that was not.
  bool finish() {
    save(recording_.finish());
    bool areAllSaved = true;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
      if (isSpoolFolder(entry)) {
        tell(fmt::format("note: a capture was not saved. It is in {}, which opens as a trace",
                         entry.path().native()));
        areAllSaved = false;
      }
    }
    if (std::error_code ignored; areAllSaved) {
      fs::remove_all(folder_, ignored);
    }
    return areAllSaved;
  }

 private:
  void save(const std::vector<fs::path>& captures) {
    for (const fs::path& capture : captures) {
      // `capture` may have used the name since the program started.
      std::error_code absent;
      const bool isFree = fs::last_write_time(output_, absent) < startedAt_;
      saveSpools(capture, isFree ? output_ : unusedName(output_));
    }
  }

  fs::path folder_;
  fs::path output_;
  OnDemandRecording recording_;
  fs::file_time_type startedAt_ = fs::last_write_time(folder_ / spool::kTitleFile);
};

/// Returns how `record` is to end.
ChildProcess::Ending recordProgram(const RecordOptions& options, const std::string& title,
                                   const fs::path& output) {
  const TimeRange window = windowOf(options);
  const fs::path folder = makeSpoolFolder(output, title);

  std::optional<OwnCaptures> captures;
  try {
    writeAtomically(folder / spool::kStacksFile, options.stacks);
    if (options.onDemand) {
      captures.emplace(folder, output);
    }
  } catch (const Error& /*cannotWrite*/) {
    fs::remove_all(folder);
    throw;
  }
  Guest program({options.command, variablesFor(folder, window, options.gpuOnly)}, folder);
  if (captures) {
    tell(
        fmt::format("Nothing is recorded until the program calls cudaProfilerStart, or you run "
                    "'streamscope capture {} --duration 2s'.",
                    ::getpid()));
  }
  std::optional<bool> saved;
  const ChildProcess::Ending ending = program.await([&] {
    if (captures) {
      captures->saveEnded();
    } else if (!saved && window.end != 0 && spool::now() > window.end + spool::kGrace) {
      saved = saveSpools(folder, output, !options.served);
    }
  });
  if (!ending.succeeded()) {
    tell(fmt::format("note: {} {}", title, ending.describe()));
  }
  if (!saved) {
    const ProgressLine line("saving the trace");
    saved = captures ? captures->finish() : saveSpools(folder, output, !options.served);
  }
  return !*saved && ending.succeeded() ? ChildProcess::Ending{exitCode(Fault::Machine)} : ending;
}

/// Likewise, with the program that `sources` make in place of the command's first word.
ChildProcess::Ending compileAndRecord(RecordOptions options, std::vector<SourceCopy> sources,
                                      const std::string& title, const fs::path& output) {
  options.stacks = options.stacks == "auto" ? "all" : options.stacks;
  return withCompiled(std::move(sources), title, options.served, [&](std::string program) {
    options.command.front() = std::move(program);
    return recordProgram(options, title, output);
  });
}

}  // namespace

int record(const RecordOptions& options) {
  requireRecorder();
  std::vector<SourceCopy> sources = sourcesOfProgram(options.command.front());
  const fs::path before = enter(options.folder);
  const CommandName name = nameOfCommand(options.command);
  const fs::path output = outputOf(options, before, name.stem());
  checkTraceName(output);
  checkOutputOfProgram({output, options.overwrite}, options.command);
  return endLikewise(sources.empty()
                         ? recordProgram(options, name.title(), output)
                         : compileAndRecord(options, std::move(sources), name.title(), output));
}

}  // namespace streamscope::cli
