#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "app/cli/commands.h"
#include "core/1_base/process/watched_program.h"
#include "core/7_session/run/launchers.h"
#include "core/7_session/source/source_copies.h"

// What `record` and `check` share, as each runs a user's program with a library loaded into it.
namespace streamscope::cli {

/// Names the library for CUDA to load.
inline constexpr const char* kCudaHook = "CUDA_INJECTION64_PATH";

void requireNoOtherProfiler();

/// As `checkOutput`, where any argument of `command` may be an input.
void checkOutputOfProgram(const OutputOptions& options, const std::vector<std::string>& command);

/// Compiles `sources`, and calls `run` with the program while that and its debug lines last.
ChildProcess::Ending withCompiled(
    std::vector<SourceCopy> sources, const std::string& title, bool isServed,
    const std::function<ChildProcess::Ending(std::string program)>& run);

/// A running program whose processes write spools to a folder. No signal ends us while it lives.
class Guest {
 public:
  /// If the program cannot be started, it removes the folder and throws `Error`.
  Guest(Launch launch, std::filesystem::path folder);

  /// It calls `meanwhile` now and then.
  ChildProcess::Ending await(const std::function<void()>& meanwhile);

 private:
  std::filesystem::path folder_;
  std::optional<WatchedProgram> program_;
};

}  // namespace streamscope::cli
