#include "cupti/recorder/fatal_signals.h"

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <memory>

#include <unistd.h>

#include "core/1_base/process/signals.h"
#include "cupti/guest/stacks/native_sampler.h"
#include "cupti/recorder/loaded_code.h"
#include "cupti/recorder/recording.h"

namespace streamscope::recorder {
namespace {

using Action = struct sigaction;
using Handler = void (*)(int, siginfo_t*, void*);

/// A process that cannot finish its recording in this time ends without.
constexpr Nanos kMostPatience = 5 * kSecond;

std::atomic<int> pendingSignal = 0;
std::atomic<Nanos> deadline = 0;
/// By signal: the program's handlers for which `passOn` stands.
std::array<std::atomic<Handler>, NSIG> wrapped;

Action actionFor(int signal) {
  Action action{};
  ::sigaction(signal, nullptr, &action);
  return action;
}

/// Whether the thread was in the middle of other work, which it could go on with.
bool cameFromOutside(int signal, const siginfo_t& info) {
  const bool isSent =
      info.si_code == SI_USER || info.si_code == SI_TKILL || info.si_code == SI_QUEUE;
  const bool isFault = signal == SIGSEGV || signal == SIGBUS || signal == SIGFPE ||
                       signal == SIGILL || signal == SIGTRAP || signal == SIGSYS;
  return isSent ? info.si_pid != ::getpid() : !isFault;
}

bool sendAgainSoon(int signal) {
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = signal;
  timer_t timer{};
  const itimerspec once{.it_value = {0, 200 * kMicrosecond}};
  return ::timer_create(CLOCK_MONOTONIC, &event, &timer) == 0 &&
         ::timer_settime(timer, 0, &once, nullptr) == 0;
}

void onFatalSignal(int signal, siginfo_t* info, void* /*context*/) {
  // A program that asked the kernel directly has seen this handler, and may call it from its own.
  if (actionFor(signal).sa_sigaction != onFatalSignal) {
    return;
  }
  const int error = errno;
  if (Recording* recording = Recording::ofThisProcess()) {
    Nanos unset = 0;
    deadline.compare_exchange_strong(unset, spool::now() + kMostPatience);
    pendingSignal = signal;
    while (!recording->askToEnd(Recording::End::ForGood) && spool::now() < deadline) {
      // This thread may hold a lock that the recording needs, so it goes on for a moment.
      if (cameFromOutside(signal, *info) && sendAgainSoon(signal)) {
        errno = error;
        return;
      }
    }
  }
  dieOf(signal);
}

void guard(int signal);

/// Stands for a handler after which the default comes back with no call that could be seen: by
/// the kernel's doing for SA_RESETHAND, and by the C library's within `abort`.
void passOn(int signal, siginfo_t* info, void* context) {
  const Handler handler = wrapped.at(signal);
  guard(signal);
  handler(signal, info, context);
  if (Recording* recording = signal == SIGABRT ? Recording::ofThisProcess() : nullptr) {
    recording->askToEnd(Recording::End::Perhaps);
  }
}

void guard(int signal) {
  if (!isCatchableAndFatal(signal)) {
    return;
  }
  Action action = actionFor(signal);
  const bool isOurs = action.sa_sigaction == onFatalSignal || action.sa_sigaction == passOn;
  if (action.sa_handler == SIG_DFL) {
    action = {};
    action.sa_sigaction = onFatalSignal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
    ::sigaction(signal, &action, nullptr);
  } else if (!isOurs && action.sa_handler != SIG_IGN &&
             (signal == SIGABRT || (static_cast<unsigned>(action.sa_flags) & SA_RESETHAND) != 0)) {
    wrapped.at(signal) = std::exchange(action.sa_sigaction, passOn);
    ::sigaction(signal, &action, nullptr);
  }
}

/// What the program would have found with no recorder.
Action withoutRecorder(int signal, Action action) {
  if (action.sa_sigaction == passOn) {
    action.sa_sigaction = wrapped.at(signal);
  }
  const bool isOurs =
      action.sa_sigaction == onFatalSignal || action.sa_sigaction == NativeSampler::onTimer;
  return isOurs ? Action() : action;
}

int programsSigaction(int signal, const Action* wanted, Action* old) {
  const int result = ::sigaction(signal, wanted, old);
  if (result == 0 && old != nullptr) {
    *old = withoutRecorder(signal, *old);
  }
  if (result == 0 && wanted != nullptr) {
    guard(signal);
  }
  return result;
}

template <sighandler_t (*Set)(int, sighandler_t)>
sighandler_t programsSignal(int signal, sighandler_t wanted) {
  Action old{};
  old.sa_handler = Set(signal, wanted);
  old = withoutRecorder(signal, old);
  guard(signal);
  return old.sa_handler;
}

[[noreturn]] void programsExit(int code) {
  if (Recording* recording = Recording::ofThisProcess()) {
    const Nanos until = spool::now() + kMostPatience;
    while (!recording->askToEnd(Recording::End::ForGood) && spool::now() < until) {
    }
    dieOfPendingSignal();
  }
  ::_exit(code);
}

/// It returns only if it has failed.
template <auto Execute, class... Arguments>
int programsExec(Arguments... arguments) {
  if (Recording* recording = Recording::ofThisProcess()) {
    recording->askToEnd(Recording::End::Perhaps);
  }
  return Execute(arguments...);
}

template <class Function, class Replacement>
void replace(Function* function, Replacement* replacement) {
  redirect(reinterpret_cast<const void*>(function), reinterpret_cast<const void*>(replacement));
}

class SpareStack {
 public:
  SpareStack() {
    if (current().ss_flags == SS_DISABLE) {
      bytes_ = std::make_unique_for_overwrite<Memory>();
      const stack_t spare{.ss_sp = bytes_.get(), .ss_size = sizeof(Memory)};
      ::sigaltstack(&spare, nullptr);
    }
  }
  SpareStack(const SpareStack&) = delete;
  SpareStack& operator=(const SpareStack&) = delete;
  ~SpareStack() {
    const stack_t none{.ss_flags = SS_DISABLE};
    if (bytes_ && current().ss_sp == bytes_.get() && ::sigaltstack(&none, nullptr) != 0) {
      std::ignore = bytes_.release();  // A handler has called `exit`, and is running on it.
    }
  }

 private:
  /// The program's handlers can come to run on it too. What is never touched costs nothing.
  using Memory = std::array<char, std::size_t{1} << 20>;

  static stack_t current() {
    stack_t stack{};
    ::sigaltstack(nullptr, &stack);
    return stack;
  }

  std::unique_ptr<Memory> bytes_;
};

}  // namespace

void finishOnFatalSignals() {
  deadline = pendingSignal = 0;  // A forked child has its parent's.
  replace(::sigaction, programsSigaction);
  replace(::signal, programsSignal<::signal>);
  replace(::sysv_signal, programsSignal<::sysv_signal>);
  replace(::_exit, programsExit);
  replace(::execv, programsExec<::execv, const char*, char* const*>);
  replace(::execvp, programsExec<::execvp, const char*, char* const*>);
  replace(::execve, programsExec<::execve, const char*, char* const*, char* const*>);
  replace(::execvpe, programsExec<::execvpe, const char*, char* const*, char* const*>);
  for (int signal = 1; signal < NSIG; ++signal) {
    guard(signal);
  }
}

void prepareForOverflow() {
  thread_local const SpareStack kStack;
}

void dieOf(int signal) {
  std::signal(signal, SIG_DFL);
  sigset_t only{};
  sigemptyset(&only);
  sigaddset(&only, signal);
  ::pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(signal);
}

void dieOfPendingSignal() {
  if (const int signal = pendingSignal; signal != 0) {
    dieOf(signal);
  }
}

}  // namespace streamscope::recorder
