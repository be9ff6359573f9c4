// The part of lanes.h that needs the analysis.

#include <algorithm>

#include "core/3_trace/order/tolerances.h"
#include "core/5_timeline/by_start.h"
#include "core/5_timeline/lanes.h"

namespace streamscope {
namespace {

void addWait(Lane& lane, TimeRange time, std::size_t position, WaitLook look) {
  time.start = std::max(time.start, lane.waits.end());
  if (time.duration() > kClockSkew) {
    lane.waits.add(time, static_cast<std::uint32_t>(position), look.packed());
  }
}

/// An operation's waits show from when those before it in the lane have ended.
void addWaitsOfOps(const Trace& trace, const Waits& waits, Lanes& lanes) {
  std::vector<Nanos> idleFrom(lanes.all.size());
  const auto laneOf = [&](OpId id) { return lanes.of(id); };
  forEachByStart(trace.ops, lanes.all.size(), laneOf, [&](OpId id) {
    const Op op = trace.ops[id];
    Nanos& idle = idleFrom[laneOf(id)];
    const WaitSpan own = waits.of(id);
    for (auto at = own.begin(); at != own.end(); ++at) {
      const Wait wait = *at;
      if (!isWithinStream(wait.cause) && wait.cause != Cause::Launch) {
        addWait(lanes.all[laneOf(id)], {std::max(wait.time.start, idle), wait.time.end},
                at - waits.ofOps.begin(), {wait.cause, wait.time.start >= op.start});
      }
    }
    idle = std::max(idle, op.end);
  });
}

}  // namespace

void addWaits(const Trace& trace, const Waits& waits, Lanes& lanes) {
  for (std::size_t i = 0; i < waits.ofCalls.size(); ++i) {
    const Wait wait = waits.ofCalls[i];
    addWait(lanes.all[trace.calls[CallId(wait.waiter)].thread.value()], wait.time, i,
            {wait.cause, true});
  }
  addWaitsOfOps(trace, waits, lanes);
}

void addMarks(const Trace& trace, std::span<const TimeRange> markTimes, Lanes& lanes) {
  for (const MarkId id : trace.marks.ids()) {
    lanes.all[lanes.of(trace, id)].marks.push_back(id);
  }
  for (Lane& lane : lanes.all) {
    std::ranges::stable_sort(lane.marks, {}, [&](MarkId id) { return markTimes[id.value()].end; });
  }
}

}  // namespace streamscope
