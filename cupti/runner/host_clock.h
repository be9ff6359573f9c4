#pragma once

#include <algorithm>
#include <chrono>

#include "core/1_base/units.h"
#include "cupti/tracer/tracer.h"

namespace streamscope {

/// The host's side of one run's time: its deadline, its spins and its time stamps.
class HostClock {
 public:
  using Clock = std::chrono::steady_clock;

  HostClock() = default;
  HostClock(Nanos timeout, Nanos longestSpin, bool traced)
      : deadline_(Clock::now() + std::chrono::nanoseconds(timeout)),
        longestSpin_(longestSpin),
        traced_(traced) {}

  [[nodiscard]] bool traced() const { return traced_; }
  [[nodiscard]] bool pastDeadline() const { return Clock::now() >= deadline_; }
  /// On the tracer's clock, or 0 if there is no tracer.
  [[nodiscard]] Nanos stamp() const { return traced_ ? Tracer::now() : 0; }

  /// Each query leaves a record, so a long poll slows down until it is a thousandth of its time
  /// late.
  void pauseInPoll(Clock::time_point since) const {
    constexpr Nanos kPrecision = 1000;
    spin(std::chrono::nanoseconds(Clock::now() - since).count() / kPrecision);
  }

  /// Until `duration` after `from`, which time it returns.
  // NOLINTNEXTLINE(modernize-use-nodiscard): most callers only wait.
  Clock::time_point spin(Nanos duration, Clock::time_point from = Clock::now()) const {
    const std::chrono::nanoseconds wanted(std::min(duration, longestSpin_));
    const Clock::time_point end = std::min(from + wanted, deadline_);
    while (Clock::now() < end) {
    }
    return end;
  }

 private:
  Clock::time_point deadline_;
  Nanos longestSpin_ = 0;
  bool traced_ = false;
};

}  // namespace streamscope
