#include "core/1_base/process/watched_program.h"

#include <algorithm>

#include <fmt/core.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/1_base/error.h"
#include "core/1_base/process/signals.h"

namespace streamscope {
namespace {

std::vector<char*> pointersTo(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

/// `variables` replace those of the same names.
void addEnvironment(std::vector<std::string>& variables) {
  const std::vector<std::string> given = variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::string_view name = text.substr(0, text.find('=') + 1);
    if (std::ranges::none_of(given,
                             [&](const std::string& own) { return own.starts_with(name); })) {
      variables.emplace_back(text);
    }
  }
}

}  // namespace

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

  sigset_t oursAlone{};
  sigemptyset(&oursAlone);
  sigaddset(&oursAlone, SIGXFSZ);
  posix_spawnattr_t attributes{};
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setsigmask(&attributes, &maskBefore_);
  ::posix_spawnattr_setsigdefault(&attributes, &oursAlone);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  addEnvironment(variables);
  const int code = ::posix_spawnp(&pid_, command.front().c_str(), nullptr, &attributes,
                                  pointersTo(command).data(), pointersTo(variables).data());
  ::posix_spawnattr_destroy(&attributes);
  if (code != 0) {
    ::sigprocmask(SIG_SETMASK, &maskBefore_, nullptr);
    throw Error(Fault::BadInput, fmt::format("cannot start {}: {}", command.front(),
                                             std::generic_category().message(code)));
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
