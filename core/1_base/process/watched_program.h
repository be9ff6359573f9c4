#pragma once

#include <string>
#include <vector>

#include <sys/types.h>

#include "core/1_base/process/child_process.h"
#include "core/1_base/process/group_witness.h"
#include "core/1_base/process/signals.h"

namespace streamscope {

/// A program that runs in our place: it has our terminal and our standard streams, and gets the
/// signals that are sent to us, once each, none of which ends us while this lives. Only for a
/// process with one thread.
class WatchedProgram {
 public:
  enum class News : std::uint8_t { None, Interrupted, Ended };

  /// It is looked for on the PATH. No shell is involved. `variables` are NAME=VALUE, and are added
  /// to our environment. Throws `Error`.
  WatchedProgram(std::vector<std::string> command, std::vector<std::string> variables);
  WatchedProgram(const WatchedProgram&) = delete;
  WatchedProgram& operator=(const WatchedProgram&) = delete;
  ~WatchedProgram();

  /// Waits up to `patience` for something to happen.
  News watch(std::chrono::milliseconds patience);
  void kill() const;
  /// Once it has ended.
  [[nodiscard]] ChildProcess::Ending ending() const { return ending_; }

 private:
  GroupWitness witness_;
  pid_t pid_ = 0;
  HeldSignals signals_{[](int signal) { return signal == SIGCHLD || isCatchableAndFatal(signal); }};
  ChildProcess::Ending ending_;
};

/// Ends this process by that signal, with no core dump, or else returns the exit code.
int endLikewise(ChildProcess::Ending ending);

}  // namespace streamscope
