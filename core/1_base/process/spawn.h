#pragma once

#include <array>
#include <csignal>
#include <optional>
#include <string>
#include <vector>

#include <sys/types.h>

#include "core/1_base/error.h"

namespace streamscope {

/// How a new process differs from ours.
struct SpawnOptions {
  /// Its input, output and error output. With -1, it shares ours.
  std::array<int, 3> streams{-1, -1, -1};
  /// It has no terminal, and leads a process group.
  bool ownSession = false;
  std::optional<sigset_t> blockedSignals;
  /// A signal that we ignore, and that it should not.
  int restoredSignal = 0;
  /// NAME=VALUE. They are added to our environment, and replace variables of the same names.
  std::vector<std::string> variables;
  /// Whose fault it is if the program cannot be started.
  Fault fault = Fault::Machine;
};

/// Starts a program, with no shell. A name with no folder is looked for on the PATH. Throws
/// `Error`.
pid_t spawn(std::vector<std::string> command, SpawnOptions options);

}  // namespace streamscope
