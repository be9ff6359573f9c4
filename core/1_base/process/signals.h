#pragma once

#include <csignal>

namespace streamscope {

/// Whether a signal ends a process that has no handler for it, and can be given one.
inline bool isCatchableAndFatal(int signal) {
  switch (signal) {
    case SIGKILL:
    case SIGSTOP:
    case SIGTSTP:
    case SIGTTIN:
    case SIGTTOU:
    case SIGCONT:
    case SIGCHLD:
    case SIGURG:
    case SIGWINCH:
      return false;
    default:  // The C library keeps the first of the real-time signals for itself.
      return (signal > 0 && signal <= SIGSYS) || (signal >= SIGRTMIN && signal <= SIGRTMAX);
  }
}

}  // namespace streamscope
