// The part of lanes.h that needs the analysis.

#include <algorithm>

#include "core/analysis/tolerances.h"
#include "ui/timeline/lanes.h"

namespace streamscope {
namespace {

void addWait(Lane& lane, TimeRange time, std::size_t position) {
  time.start = std::max(time.start, lane.waits.end());
  if (time.duration() > kClockSkew) {
    lane.waits.add(time, static_cast<std::uint32_t>(position));
  }
}

/// An operation's waits show from when those before it in the lane have ended.
void addWaitsOfOps(const Trace& trace, const Waits& waits, std::vector<OpId> ops, Lane& lane) {
  const auto startOf = [&](OpId id) { return trace.ops[id].start; };
  if (!std::ranges::is_sorted(ops, {}, startOf)) {
    std::ranges::stable_sort(ops, {}, startOf);
  }
  Nanos idleFrom = 0;
  for (const OpId id : ops) {
    for (const Wait& wait : waits.of(id)) {
      if (!isWithinStream(wait.cause) && wait.cause != Cause::Launch) {
        addWait(lane, {std::max(wait.time.start, idleFrom), wait.time.end},
                &wait - waits.ofOps.data());
      }
    }
    idleFrom = std::max(idleFrom, trace.ops[id].end);
  }
}

}  // namespace

void addWaits(const Trace& trace, const Waits& waits, Lanes& lanes) {
  for (std::size_t i = 0; i < waits.ofCalls.size(); ++i) {
    const Wait& wait = waits.ofCalls[i];
    addWait(lanes.all[trace.calls[CallId(wait.waiter)].thread.value()], wait.time, i);
  }
  std::vector<std::vector<OpId>> ops(lanes.all.size());
  for (const OpId id : trace.ops.ids()) {
    ops[lanes.of(id)].push_back(id);
  }
  for (std::size_t lane = lanes.firstOfGpu; lane < ops.size(); ++lane) {
    addWaitsOfOps(trace, waits, std::move(ops[lane]), lanes.all[lane]);
  }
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
