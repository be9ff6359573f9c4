#include "app/cli/guest_program.h"

#include <algorithm>
#include <optional>

#include <fmt/core.h>

#include "app/cli/interruption.h"
#include "app/cli/output_guard.h"
#include "app/cli/terminal.h"
#include "core/1_base/environment.h"
#include "core/1_base/files.h"
#include "core/1_base/process/watched_program.h"
#include "core/3_trace/records/spool.h"
#include "core/4_ingest/importers/spool_folder.h"
#include "core/7_session/run/nvcc.h"

namespace streamscope::cli {

void requireNoOtherProfiler() {
  if (!environmentVariable(kCudaHook).empty()) {
    throw Error(Fault::BadInput,
                "another profiler is attached, and CUDA allows only one: {} is set", kCudaHook);
  }
}

void checkOutputOfProgram(const OutputOptions& options, const std::vector<std::string>& command) {
  const auto input = std::ranges::find_if(command, [&](const std::string& argument) {
    std::error_code error;
    return std::filesystem::equivalent(argument, options.output, error);
  });
  checkOutput(options, input == command.end() ? "" : *input);
}

ChildProcess::Ending withCompiled(
    std::vector<SourceCopy> sources, const std::string& title, bool isServed,
    const std::function<ChildProcess::Ending(std::string program)>& run) {
  const BuildFolder folder;
  std::string program;
  {
    const Interruption interruption;
    tell(fmt::format("Compiling {}", title));
    try {
      program = compileProgram(
          std::move(sources), folder,
          [](std::string_view text) { writeAll(STDERR_FILENO, text, "a message"); },
          interruption.stop());
    } catch (const Error& error) {
      if (interruption.signal() == 0) {
        throw Error(error.fault(), "{}{}", isServed ? "on the remote machine: " : "", error.what());
      }
    }
    if (interruption.signal() != 0) {
      return {.signal = interruption.signal()};
    }
  }
  return run(std::move(program));
}

Guest::Guest(Launch launch, std::filesystem::path folder) : folder_(std::move(folder)) {
  try {
    launch = throughLaunchers(std::move(launch));
    program_.emplace(launch.command, launch.variables);
  } catch (const Error& /*cannotStart*/) {
    std::filesystem::remove_all(folder_);
    throw;
  }
}

ChildProcess::Ending Guest::await(const std::function<void()>& meanwhile) {
  using News = WatchedProgram::News;
  Nanos interruptedAt = 0;
  for (News news = News::None; news != News::Ended;
       news = program_->watch(std::chrono::milliseconds(100))) {
    // Launchers pass a Ctrl-C on, so that one can come twice in a moment.
    if (news == News::Interrupted && interruptedAt == 0) {
      interruptedAt = spool::now();
      interruptRecorders(folder_);
      tell(
          "Interrupted. If the program does not end, a second Ctrl-C, or Kill in the window, saves "
          "the trace and ends it.");
    } else if (news == News::Interrupted && spool::now() - interruptedAt > 200 * kMillisecond) {
      stopRecorders(folder_);
      program_->kill();
    } else {
      meanwhile();
    }
  }
  return program_->ending();
}

}  // namespace streamscope::cli
