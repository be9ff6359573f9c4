#include "core/1_base/process/watched_program.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/1_base/process/signals.h"
#include "core/1_base/process/spawn.h"

namespace streamscope {

WatchedProgram::WatchedProgram(std::vector<std::string> command,
                               std::vector<std::string> variables) {
  std::signal(SIGCHLD, SIG_DFL);  // If it were ignored, the exit code would be lost.
  sigemptyset(&watched_);
  for (int signal = 1; signal < NSIG; ++signal) {
    if (signal == SIGCHLD || isCatchableAndFatal(signal)) {
      sigaddset(&watched_, signal);
    }
  }
  ::sigprocmask(SIG_BLOCK, &watched_, &maskBefore_);

  try {
    pid_ = spawn(std::move(command), {.blockedSignals = maskBefore_,
                                      .restoredSignal = SIGXFSZ,
                                      .variables = std::move(variables),
                                      .fault = Fault::BadInput});
  } catch (const Error&) {
    ::sigprocmask(SIG_SETMASK, &maskBefore_, nullptr);
    throw;
  }
}

WatchedProgram::~WatchedProgram() {
  const timespec atOnce{};
  while (::sigtimedwait(&watched_, nullptr, &atOnce) > 0) {  // They were meant for the program.
  }
  ::sigprocmask(SIG_SETMASK, &maskBefore_, nullptr);
}

WatchedProgram::News WatchedProgram::watch(std::chrono::milliseconds patience) {
  const timespec timeout{patience.count() / 1000, patience.count() % 1000 * 1'000'000};
  siginfo_t info{};
  const int signal = ::sigtimedwait(&watched_, &info, &timeout);
  if (int status = 0; ::waitpid(pid_, &status, WNOHANG) == pid_) {
    ending_ = ChildProcess::Ending::of(status);
    return News::Ended;
  }
  if (signal <= 0 || signal == SIGCHLD) {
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
