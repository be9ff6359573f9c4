#pragma once

#include <vector>

#include "core/3_trace/trace.h"
#include "core/4_analysis/figures/stretches.h"

namespace streamscope {

/// When a device was at work. Kernels, copies and memsets count; callbacks run on the host.
struct Occupancy {
  Stretches busy;     ///< One operation or more.
  Stretches overlap;  ///< Two or more.
};

/// Ranks that share a GPU take turns on it, so each has an entry of its own. All other work has one
/// entry for each device.
struct OccupancyByRank {
  std::vector<Occupancy> all;            ///< The first are the devices', in their order.
  std::vector<DeviceId> devices;         ///< Of each of `all`.
  std::vector<std::uint32_t> ofStreams;  ///< Positions in `all`.
};
/// O(n log n).
OccupancyByRank occupancyByRank(const Trace& trace);

/// One entry for each of the trace's devices. Overlap is never between two ranks. O(n log n).
std::vector<Occupancy> occupancyByDevice(const Trace& trace);

}  // namespace streamscope
