#include "app/cli/interruption.h"

#include <chrono>

namespace streamscope::cli {

bool Interruption::asksForStop(int signal) {
  struct sigaction now {};
  return (signal == SIGINT || signal == SIGTERM || signal == SIGHUP) &&
         ::sigaction(signal, nullptr, &now) == 0 && now.sa_handler != SIG_IGN;
}

void Interruption::listen(const std::stop_token& finished) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kPause(20);
  constexpr std::chrono::milliseconds kEcho(200);  // `timeout` and launchers send one twice.
  Clock::time_point first;
  while (!finished.stop_requested() || (signal_ != 0 && Clock::now() - first < kEcho)) {
    const int signal = signals_.take(kPause);
    if (signal > 0 && signal_ == 0) {
      first = Clock::now();
      signal_ = signal;
      stop_.request_stop();
    } else if (signal > 0 && Clock::now() - first > kEcho) {
      ::pthread_sigmask(SIG_UNBLOCK, &signals_.held(), nullptr);
      std::raise(signal);
    }
  }
}

}  // namespace streamscope::cli
