#include "cupti/recorder/clock.h"

#include <limits>

#include "core/3_trace/records/spool.h"
#include "cupti/tracer/cupti_library.h"

namespace streamscope::recorder {
namespace {

Nanos cuptiTime() {
  std::uint64_t time = 0;
  cupti().cuptiGetTimestamp(&time);
  return static_cast<Nanos>(time);
}

}  // namespace

void Clock::followCupti() {
  constexpr int kTries = 8;
  Nanos narrowest = std::numeric_limits<Nanos>::max();
  for (int i = 0; i < kTries; ++i) {
    const Nanos before = spool::now();
    const Nanos theirs = cuptiTime();
    if (const Nanos took = spool::now() - before; took < narrowest) {
      narrowest = took;
      shift_ = before + took / 2 - theirs;
    }
  }
  followsCupti_.store(true, std::memory_order_release);
}

Nanos Clock::now() const {
  return followsCupti_.load(std::memory_order_acquire) ? cuptiTime() + shift_ : spool::now();
}

void Clock::adjust(activity::Records& records) const {
  filterTimes(records, [this](Nanos& start, Nanos& end) {
    start += shift_;
    end += shift_;
    return true;
  });
}

}  // namespace streamscope::recorder
