#pragma once

#include <cstdint>
#include <vector>

#include "core/3_trace/trace.h"

namespace streamscope {

/// Viewers of the Chrome format drop or flag slices that cross on a track. So each lane of a trace
/// gets as many rows as it needs for the slices in each to nest or follow each other, and for
/// operations only to follow. O(n log n).
struct SliceRows {
  explicit SliceRows(const Trace& trace);

  /// The row of each, from 0.
  std::vector<std::uint32_t> calls;
  std::vector<std::uint32_t> ops;
  std::vector<std::uint32_t> overheads;
  std::vector<std::uint32_t> ranges;
};

}  // namespace streamscope
