#include "core/trace/excerpt.h"

#include <fmt/core.h>

namespace streamscope {
namespace {

bool touches(const auto& row, TimeRange range) {
  return range.touches({row.start, row.end});
}

std::vector<bool> neededCalls(const Trace& trace, TimeRange range) {
  std::vector<bool> needed(trace.calls.size());
  for (const CallId id : trace.calls.ids()) {
    needed[id.value()] = touches(trace.calls[id], range);
  }
  for (const OpId id : trace.ops.ids()) {
    if (const Op op = trace.ops[id]; op.call && touches(op, range)) {
      needed[op.call.value()] = true;
    }
  }
  for (const MarkId id : trace.marks.ids()) {
    if (const Mark mark = trace.marks[id]; mark.record && needed[mark.call.value()]) {
      needed[trace.marks[mark.record].call.value()] = true;
    }
  }
  return needed;
}

template <class Id>
Id renumbered(Id id, const std::vector<Id>& newIds) {
  return id ? newIds[id.value()] : id;
}

}  // namespace

Trace excerpt(const Trace& trace, TimeRange range) {
  Trace part{.info = trace.info,
             .strings = trace.strings,
             .devices = trace.devices,
             .processes = trace.processes,
             .threads = trace.threads,
             .streams = trace.streams,
             .graphEdges = trace.graphEdges};
  part.info.runWallTimes.clear();
  part.info.warnings.push_back(fmt::format("this is an excerpt, with only the work from {} to {}",
                                           formatDuration(range.start), formatDuration(range.end)));

  const std::vector<bool> needed = neededCalls(trace, range);
  std::vector<CallId> newCalls(trace.calls.size());
  for (const CallId id : trace.calls.ids()) {
    newCalls[id.value()] = needed[id.value()] ? part.calls.add(trace.calls[id]) : CallId();
  }

  const auto copyTouching = [&](const auto& from, auto& to) {
    for (const auto id : from.ids()) {
      if (auto row = from[id]; touches(row, range)) {
        row.call = renumbered(row.call, newCalls);
        to.add(row);
      }
    }
  };
  copyTouching(trace.ops, part.ops);
  copyTouching(trace.overheads, part.overheads);
  copyTouching(trace.ranges, part.ranges);
  for (const TimerId id : trace.timers.ids()) {
    if (touches(trace.timers[id], range)) {
      part.timers.add(trace.timers[id]);
    }
  }

  std::vector<MarkId> newMarks(trace.marks.size());
  for (const MarkId id : trace.marks.ids()) {
    if (Mark mark = trace.marks[id]; needed[mark.call.value()]) {
      mark.call = renumbered(mark.call, newCalls);
      mark.record = renumbered(mark.record, newMarks);
      newMarks[id.value()] = part.marks.add(mark);
    }
  }
  return part;
}

}  // namespace streamscope
