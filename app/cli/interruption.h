#pragma once

#include <atomic>
#include <stop_token>
#include <thread>

#include "core/1_base/process/signals.h"

namespace streamscope::cli {

/// While it lives, Ctrl-C, SIGTERM and SIGHUP ask for a stop, so that what is done can be saved. A
/// second one ends the process. Make it before any other thread.
class Interruption {
 public:
  [[nodiscard]] std::stop_token stop() const { return stop_.get_token(); }
  /// 0 if none has come.
  [[nodiscard]] int signal() const { return signal_; }

 private:
  static bool asksForStop(int signal);
  void listen(const std::stop_token& finished);

  HeldSignals signals_{asksForStop};
  std::stop_source stop_;
  std::atomic<int> signal_ = 0;
  std::jthread listener_{[this](const std::stop_token& finished) { listen(finished); }};
};

}  // namespace streamscope::cli
