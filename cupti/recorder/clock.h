#pragma once

#include <atomic>

#include "core/3_trace/records/records.h"

namespace streamscope::recorder {

/// The one clock of a recording, which is `spool::now`'s. CUPTI's is the same on Linux, but on WSL
/// it counts from the machine's start.
class Clock {
 public:
  /// From now on the time is CUPTI's, shifted to go on where the system's was.
  void followCupti();

  [[nodiscard]] Nanos now() const;
  /// Puts the times of records from CUPTI on this clock.
  void adjust(activity::Records& records) const;

 private:
  std::atomic<bool> followsCupti_ = false;
  Nanos shift_ = 0;
};

}  // namespace streamscope::recorder
