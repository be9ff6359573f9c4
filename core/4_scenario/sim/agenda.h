#pragma once

#include <cmath>
#include <cstdint>
#include <deque>
#include <queue>

#include "core/1_base/units.h"
#include "core/4_scenario/sim/task.h"

namespace streamscope::sim {

/// Simulated time, and the tasks that wait for it. Those due at one instant resume in the order in
/// which they were scheduled, so a simulation is deterministic.
class Agenda {
 public:
  /// About 50 days. Nothing is scheduled later, so times never overflow.
  static constexpr Nanos kEndOfTime = Nanos{1} << 52;

  Agenda() = default;
  Agenda(const Agenda&) = delete;
  Agenda& operator=(const Agenda&) = delete;
  /// Destroys the tasks that never ended.
  ~Agenda();

  [[nodiscard]] Nanos now() const { return now_; }
  /// When the next task is due. Nothing else can happen before then.
  [[nodiscard]] Nanos nextTime() const {
    if (!ready_.empty()) {
      return now_;
    }
    return later_.empty() ? kEndOfTime : later_.top().time;
  }

  void spawn(Task task);
  void resumeNow(std::coroutine_handle<> waiter) { ready_.push_back(waiter); }

  [[nodiscard]] auto until(Nanos time) {
    return Parking{time <= now_ || skipTo(time), [this, time](std::coroutine_handle<> waiter) {
                     later_.push({std::min(time, kEndOfTime), ++scheduled_, waiter});
                   }};
  }
  [[nodiscard]] auto after(Nanos delay) { return until(now_ + delay); }

  /// Lets all else that is due now go first.
  [[nodiscard]] auto endOfInstant() {
    return Parking{nextTime() > now_, [this](std::coroutine_handle<> waiter) {
                     later_.push({now_, ++scheduled_, waiter});
                   }};
  }

  /// Resumes the next task. False if there is none.
  bool step();

 private:
  struct Entry {
    Nanos time;
    std::uint64_t order;
    std::coroutine_handle<> waiter;
    bool operator<(const Entry& other) const {
      return time != other.time ? time > other.time : order > other.order;
    }
  };

  /// If nothing else is due by `time`, the running task can simply go on then. Now and again it is
  /// suspended anyway, so that `step` returns.
  bool skipTo(Nanos time) {
    constexpr unsigned kMostInARow = 64;
    const bool alone = time < nextTime() && ++skips_ % kMostInARow != 0;
    now_ = alone ? time : now_;
    return alone;
  }

  unsigned skips_ = 0;
  Nanos now_ = 0;
  std::uint64_t scheduled_ = 0;
  std::deque<std::coroutine_handle<>> ready_;
  std::priority_queue<Entry> later_;
  Task::Link spawned_;
};

/// How long `amount` takes at `perNanosecond`; a rate in GB/s is bytes per nanosecond.
inline Nanos timeFor(auto amount, double perNanosecond) {
  return static_cast<Nanos>(
      std::min(std::ceil(static_cast<double>(amount) / perNanosecond), double{Agenda::kEndOfTime}));
}

}  // namespace streamscope::sim
