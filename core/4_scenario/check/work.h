#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "core/4_scenario/check/walk.h"
#include "core/4_scenario/sim/waiting.h"

// What a walk keeps of the work that it has issued. Private to the walk.
namespace streamscope::check {

/// One item in a stream. It lives for as long as later work could have to wait for it.
struct Work {
  struct Dependency {
    std::shared_ptr<Work> on;
    Stall::Reason reason;
  };

  CallPosition position;
  std::uint32_t chain = 0;
  Clock clock;  ///< Final once it is done.
  /// All that a later kernel of its stream is sure to follow even if that skips its grid wait. It
  /// is kept only in a program that has such a kernel.
  Clock beforeTrigger;
  sim::Gate done;
  const Dependency* waitingFor = nullptr;
};
using WorkPtr = std::shared_ptr<Work>;

/// What one thread has issued to a stream, or recorded in an event. Another thread may know of only
/// the start of it.
class History {
 public:
  void add(std::uint32_t hostTick, WorkPtr work, bool keepEarlier) {
    if (!keepEarlier) {
      entries_.clear();
    }
    entries_.push_back({hostTick, std::move(work)});
  }

  /// The latest that was issued by that tick of its thread, or null.
  [[nodiscard]] WorkPtr asOf(std::uint32_t hostTick) const {
    const auto next = std::ranges::upper_bound(entries_, hostTick, {}, &Entry::hostTick);
    return next == entries_.begin() ? nullptr : std::prev(next)->work;
  }
  [[nodiscard]] WorkPtr latest() const { return entries_.empty() ? nullptr : entries_.back().work; }

 private:
  struct Entry {
    std::uint32_t hostTick;
    WorkPtr work;
  };
  std::vector<Entry> entries_;
};

}  // namespace streamscope::check
