#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/3_trace/trace.h"

namespace streamscope {

/// All passes through the timers of one name, added up.
struct TimerTotal {
  std::string name;
  std::uint64_t passes = 0;
  Nanos elapsed = 0;
  double bytes = 0;
  double items = 0;

  /// Each is absent if the timer was not given what it needs.
  [[nodiscard]] std::optional<double> gbPerSecond() const;
  [[nodiscard]] std::optional<double> nanosPerItem() const;
};

/// In the order in which they were first started.
std::vector<TimerTotal> timerTotals(const Trace& trace);

/// "1.2 ms · 52.1 GB/s · 12 µs an item".
std::string describeTimer(const TimerTotal& timer);

}  // namespace streamscope
