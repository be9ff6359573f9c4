#include "ui/timeline/lanes.h"

#include <algorithm>

#include <fmt/core.h>

namespace streamscope {
namespace {

/// Engines' clocks disagree by a few microseconds, which is not worth a row of its own.
constexpr Nanos kClockSkew = 5 * kMicrosecond;

/// Adds rows of `table`, each slice to the first row in which it fits.
template <class Item>
void pack(const Table<Item>& table, std::vector<Index<Item>> ids, ItemKind kind, Lane& lane) {
  const auto startOf = [&](Index<Item> id) { return table[id].start; };
  if (!std::ranges::is_sorted(ids, {}, startOf)) {
    std::ranges::stable_sort(ids, {}, startOf);
  }
  lane.rows.push_back({kind});
  for (const Index<Item> id : ids) {
    const TimeRange time{table[id].start, table[id].end};
    const Nanos latestFree = time.start + std::min(kClockSkew, time.duration() / 2);
    const auto free = std::ranges::find_if(
        lane.rows, [&](const Row& row) { return row.slices.end() <= latestFree; });
    SliceRow& slices = (free == lane.rows.end() ? lane.rows.emplace_back(Row{kind}) : *free).slices;
    slices.add({std::max(time.start, slices.end()), time.end}, id.value());
  }
}

std::string describe(const Stream& stream, const Trace& trace) {
  constexpr auto kKinds =
      makeNames("stream", "legacy stream", "per-thread stream", "stream", "non-blocking");
  std::string text(kKinds.at(static_cast<std::size_t>(stream.kind)));
  if (stream.priority != 0) {
    text += fmt::format(", priority {}", stream.priority);
  }
  if (trace.devices.size() > 1) {
    text += fmt::format(", GPU {}", trace.devices[stream.device].ordinal);
  }
  return text;
}

void addHostLanes(const Trace& trace, std::vector<Lane>& lanes) {
  std::vector<std::vector<CallId>> calls(trace.threads.size());
  for (const CallId id : trace.calls.ids()) {
    calls[trace.calls[id].thread.value()].push_back(id);
  }
  for (const ThreadId id : trace.threads.ids()) {
    lanes.push_back({Lane::Kind::Host, std::string(trace.strings[trace.threads[id].name]), "host"});
    pack(trace.calls, std::move(calls[id.value()]), ItemKind::Call, lanes.back());
  }

  std::vector<OpId> callbacks;
  for (const OpId id : trace.ops.ids()) {
    if (trace.ops[id].kind == OpKind::Callback) {
      callbacks.push_back(id);
    }
  }
  if (!callbacks.empty()) {
    lanes.push_back({Lane::Kind::Host, "callbacks", "host"});
    pack(trace.ops, std::move(callbacks), ItemKind::Op, lanes.back());
  }

  std::vector<OverheadId> overheads;
  for (const OverheadId id : trace.overheads.ids()) {
    overheads.push_back(id);
  }
  if (!overheads.empty()) {
    lanes.push_back({Lane::Kind::Host, "overhead", "driver and tracer"});
    pack(trace.overheads, std::move(overheads), ItemKind::Overhead, lanes.back());
  }
}

void addStreamLanes(const Trace& trace, std::vector<Lane>& lanes) {
  std::vector<std::vector<OpId>> ops(trace.streams.size());
  for (const OpId id : trace.ops.ids()) {
    ops[trace.ops[id].stream.value()].push_back(id);
  }
  for (const StreamId id : trace.streams.ids()) {
    lanes.push_back({Lane::Kind::Stream, std::string(trace.streamName(id)),
                     describe(trace.streams[id], trace)});
    pack(trace.ops, std::move(ops[id.value()]), ItemKind::Op, lanes.back());
  }
}

Lane overlapStrip(const Occupancy& occupancy, std::string detail) {
  Row alone{ItemKind::Alone};
  Row together{ItemKind::Overlap};
  const auto addAlone = [&](TimeRange time) {
    if (time.duration() > 0) {
      alone.slices.add(time, 0);
    }
  };
  auto overlap = occupancy.overlap.begin();
  for (TimeRange rest : occupancy.busy) {
    for (; overlap != occupancy.overlap.end() && overlap->start < rest.end; ++overlap) {
      addAlone({rest.start, overlap->start});
      together.slices.add(*overlap, 0);
      rest.start = overlap->end;
    }
    addAlone(rest);
  }
  Lane lane{Lane::Kind::Overlap, "overlap", std::move(detail)};
  lane.rows.push_back(std::move(alone));
  lane.rows.push_back(std::move(together));
  return lane;
}

}  // namespace

std::vector<Lane> buildLanes(const Trace& trace, std::span<const TimeRange> markTimes,
                             std::span<const Occupancy> occupancy) {
  std::vector<Lane> lanes;
  addHostLanes(trace, lanes);
  const std::size_t firstStream = lanes.size();
  addStreamLanes(trace, lanes);

  for (const MarkId id : trace.marks.ids()) {
    const Mark mark = trace.marks[id];
    lanes[mark.stream ? firstStream + mark.stream.value() : trace.calls[mark.call].thread.value()]
        .marks.push_back(id);
  }
  for (Lane& lane : lanes) {
    std::ranges::stable_sort(lane.marks, {}, [&](MarkId id) { return markTimes[id.value()].end; });
  }

  for (const DeviceId id : trace.devices.ids()) {
    lanes.push_back(
        overlapStrip(occupancy[id.value()], fmt::format("GPU {}", trace.devices[id].ordinal)));
  }
  return lanes;
}

}  // namespace streamscope
