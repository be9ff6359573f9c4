#include "core/analysis/occupancy.h"

#include <algorithm>

namespace streamscope {
namespace {

/// Adds a range that starts no earlier than the last one.
void unite(std::vector<TimeRange>& ranges, TimeRange range) {
  if (range.duration() <= 0) {
    return;
  }
  if (!ranges.empty() && range.start <= ranges.back().end) {
    ranges.back().end = std::max(ranges.back().end, range.end);
  } else {
    ranges.push_back(range);
  }
}

}  // namespace

std::vector<Occupancy> occupancyByDevice(const Trace& trace) {
  std::vector<std::vector<TimeRange>> work(trace.devices.size());
  for (const OpId id : trace.ops.ids()) {
    if (const Op op = trace.ops[id]; op.kind != OpKind::Callback) {
      work[trace.streams[op.stream].device.value()].push_back({op.start, op.end});
    }
  }

  std::vector<Occupancy> result;
  for (std::vector<TimeRange>& ranges : work) {
    std::ranges::sort(ranges, {}, &TimeRange::start);
    Occupancy& device = result.emplace_back();
    for (const TimeRange range : ranges) {
      if (!device.busy.empty()) {
        unite(device.overlap, {range.start, std::min(range.end, device.busy.back().end)});
      }
      unite(device.busy, range);
    }
  }
  return result;
}

}  // namespace streamscope
