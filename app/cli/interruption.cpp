#include "app/cli/interruption.h"

#include <chrono>

namespace streamscope::cli {

Interruption::Interruption() {
  sigemptyset(&held_);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (struct sigaction now{};
        ::sigaction(signal, nullptr, &now) == 0 && now.sa_handler != SIG_IGN) {
      sigaddset(&held_, signal);
    }
  }
  ::pthread_sigmask(SIG_BLOCK, &held_, &before_);
  listener_ = std::jthread([this](const std::stop_token& finished) { listen(finished); });
}

Interruption::~Interruption() {
  listener_ = {};
  ::pthread_sigmask(SIG_SETMASK, &before_, nullptr);
}

void Interruption::listen(const std::stop_token& finished) {
  using Clock = std::chrono::steady_clock;
  constexpr timespec kPause{0, 20'000'000};
  constexpr std::chrono::milliseconds kEcho(200);  // `timeout` and launchers send one twice.
  Clock::time_point first;
  while (!finished.stop_requested() || (signal_ != 0 && Clock::now() - first < kEcho)) {
    const int signal = ::sigtimedwait(&held_, nullptr, &kPause);
    if (signal > 0 && signal_ == 0) {
      first = Clock::now();
      signal_ = signal;
      stop_.request_stop();
    } else if (signal > 0 && Clock::now() - first > kEcho) {
      ::pthread_sigmask(SIG_UNBLOCK, &held_, nullptr);
      std::raise(signal);
    }
  }
}

}  // namespace streamscope::cli
