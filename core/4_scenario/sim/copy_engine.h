#pragma once

#include <cstdint>
#include <map>

#include "core/4_scenario/sim/agenda.h"

namespace streamscope::sim {

/// Does one copy at a time. It stays with a hardware queue for as long as that has a copy ready,
/// and then takes the queues in turn.
class CopyEngine {
 public:
  /// `pause` is how long it gives a queue to come up with its next copy.
  CopyEngine(Agenda& agenda, Nanos pause) : agenda_(agenda), pause_(pause) {}

  [[nodiscard]] auto acquire(std::uint32_t queue) {
    const bool idle = !std::exchange(busy_, true);
    queue_ = idle ? queue : queue_;
    return Parking{idle,
                   [this, queue](std::coroutine_handle<> task) { waiting_.emplace(queue, task); }};
  }

  void release() { agenda_.spawn(chooseNext()); }

 private:
  Task chooseNext() {
    co_await agenda_.after(pause_);
    busy_ = !waiting_.empty();
    if (busy_) {
      auto next = waiting_.lower_bound(queue_);
      next = next == waiting_.end() ? waiting_.begin() : next;
      queue_ = next->first;
      agenda_.resumeNow(next->second);
      waiting_.erase(next);
    }
  }

  Agenda& agenda_;
  Nanos pause_;
  bool busy_ = false;
  std::uint32_t queue_ = 0;
  std::multimap<std::uint32_t, std::coroutine_handle<>> waiting_;
};

}  // namespace streamscope::sim
