#include "core/1_base/process/watched_program.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/1_base/process/spawn.h"

namespace streamscope {

WatchedProgram::WatchedProgram(std::vector<std::string> command,
                               std::vector<std::string> variables) {
  std::signal(SIGCHLD, SIG_DFL);  // If it were ignored, the exit code would be lost.
  pid_ = spawn(std::move(command), {.blockedSignals = signals_.maskBefore(),
                                    .restoredSignal = SIGXFSZ,
                                    .variables = std::move(variables),
                                    .fault = Fault::BadInput});
}

WatchedProgram::~WatchedProgram() {
  while (signals_.take() != 0) {  // They were meant for the program.
  }
}

WatchedProgram::News WatchedProgram::watch(std::chrono::milliseconds patience) {
  siginfo_t info{};
  const int signal = signals_.take(patience, &info);
  if (int status = 0; ::waitpid(pid_, &status, WNOHANG) == pid_) {
    ending_ = ChildProcess::Ending::of(status);
    return News::Ended;
  }
  if (signal == 0 || signal == SIGCHLD) {
    return News::None;
  }
  const bool programHasIt = witness_.alsoGot(signal) || info.si_pid == pid_ ||
                            (info.si_code == SI_KERNEL && signal != SIGHUP);
  if (info.si_pid == ::getpid()) {
    return News::None;  // Our own copy of the one below, or one for a write of ours that failed.
  }
  if (signal == SIGINT && info.si_code == SI_QUEUE && ::getpgrp() == ::getpid()) {
    ::kill(0, signal);  // The Record dialog's Ctrl-C, for which no terminal does this.
  } else if (info.si_code == SI_QUEUE) {
    ::sigqueue(pid_, signal, info.si_value);
  } else if (!programHasIt) {
    ::kill(pid_, signal);
  }
  return signal == SIGINT ? News::Interrupted : News::None;
}

void WatchedProgram::kill() const {
  ::kill(pid_, SIGKILL);
}

int endLikewise(ChildProcess::Ending ending) {
  if (ending.signal == 0) {
    return ending.exitCode;
  }
  const rlimit noCore{};
  ::setrlimit(RLIMIT_CORE, &noCore);
  std::signal(ending.signal, SIG_DFL);
  std::raise(ending.signal);
  return 128 + ending.signal;
}

}  // namespace streamscope
