#pragma once

#include <atomic>
#include <csignal>
#include <stop_token>
#include <thread>

namespace streamscope::cli {

/// While it lives, Ctrl-C, SIGTERM and SIGHUP ask for a stop, so that what is done can be saved. A
/// second one ends the process. Make it before any other thread.
class Interruption {
 public:
  Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption();

  [[nodiscard]] std::stop_token stop() const { return stop_.get_token(); }
  /// 0 if none has come.
  [[nodiscard]] int signal() const { return signal_; }

 private:
  void listen(const std::stop_token& finished);

  sigset_t held_{};
  sigset_t before_{};
  std::stop_source stop_;
  std::atomic<int> signal_ = 0;
  std::jthread listener_;
};

}  // namespace streamscope::cli
