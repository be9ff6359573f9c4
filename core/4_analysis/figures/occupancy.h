#pragma once

#include <vector>

#include "core/3_trace/trace.h"

namespace streamscope {

/// When a device was at work. Kernels, copies and memsets count; callbacks run on the host.
/// Each list is in order, and its ranges neither overlap nor are empty.
struct Occupancy {
  std::vector<TimeRange> busy;     ///< One operation or more.
  std::vector<TimeRange> overlap;  ///< Two or more.
};

/// One entry for each of the trace's devices. O(n log n).
std::vector<Occupancy> occupancyByDevice(const Trace& trace);

}  // namespace streamscope
