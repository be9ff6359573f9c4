#pragma once

#include <vector>

#include "core/1_base/units.h"

namespace streamscope {

/// A set of instants, as ranges that are in order, and neither touch nor are empty.
using Stretches = std::vector<TimeRange>;

/// Adds a range that starts no earlier than the last one.
inline void unite(Stretches& stretches, TimeRange range) {
  if (range.duration() <= 0) {
    return;
  }
  if (!stretches.empty() && range.start <= stretches.back().end) {
    stretches.back().end = std::max(stretches.back().end, range.end);
  } else {
    stretches.push_back(range);
  }
}

/// The instants that are in any of the ranges. O(n log n).
Stretches united(std::vector<TimeRange> ranges);

/// O(n).
Stretches without(const Stretches& kept, const Stretches& cut);

Nanos totalOf(const Stretches& stretches);

/// How much of `window` they cover. O(log n), and O(1) for each that touches it.
Nanos timeWithin(const Stretches& stretches, TimeRange window);

}  // namespace streamscope
