#pragma once

#include <chrono>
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

/// While it lives, signals for which `isHeld` is true stay pending until they are taken. That holds
/// for the calling thread, and for the threads and programs that it starts meanwhile.
class HeldSignals {
 public:
  explicit HeldSignals(bool (*isHeld)(int signal)) {
    sigemptyset(&held_);
    for (int signal = 1; signal < NSIG; ++signal) {
      if (isHeld(signal)) {
        sigaddset(&held_, signal);
      }
    }
    ::pthread_sigmask(SIG_BLOCK, &held_, &maskBefore_);
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() { ::pthread_sigmask(SIG_SETMASK, &maskBefore_, nullptr); }

  [[nodiscard]] const sigset_t& held() const { return held_; }
  [[nodiscard]] const sigset_t& maskBefore() const { return maskBefore_; }

  /// Waits up to `patience` for a signal. Returns 0 if none comes.
  int take(std::chrono::milliseconds patience = {}, siginfo_t* info = nullptr) {
    const timespec timeout{patience.count() / 1000, patience.count() % 1000 * 1'000'000};
    const int signal = ::sigtimedwait(&held_, info, &timeout);
    return signal > 0 ? signal : 0;
  }

 private:
  sigset_t held_{};
  sigset_t maskBefore_{};
};

}  // namespace streamscope
