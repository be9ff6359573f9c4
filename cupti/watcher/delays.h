#pragma once

#include <chrono>
#include <mutex>
#include <set>

#include "core/3_trace/records/records.h"

namespace streamscope::watcher {

/// A callback, or another thread's sync, counts as order for all that is issued after it, whether
/// or not the program waits for it. So the first one from each line comes late. A program that does
/// wait is only slower, and one that was lucky goes on into its race.
class Delays {
 public:
  using Time = std::chrono::steady_clock::time_point;

  /// When what is called now from that stack may go on.
  Time endFor(FrameId stack) {
    constexpr std::size_t kMost = 8;
    constexpr std::chrono::milliseconds kDelay(250);
    const std::scoped_lock lock(mutex_);
    const bool isLate = delayed_.size() < kMost && delayed_.insert(stack).second;
    return isLate ? std::chrono::steady_clock::now() + kDelay : Time();
  }

 private:
  std::mutex mutex_;
  std::set<FrameId> delayed_;
};

}  // namespace streamscope::watcher
