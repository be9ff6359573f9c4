#include "ui/timeline/lanes.h"

#include <algorithm>
#include <map>
#include <tuple>

#include <fmt/core.h>

#include "core/analysis/engines.h"
#include "core/analysis/tolerances.h"

namespace streamscope {
namespace {

/// Adds rows of `table`, each slice to the first row in which it fits but for the clocks' skew. It
/// leaves `ids` in the order of starting.
template <class Item>
void pack(const Table<Item>& table, std::vector<Index<Item>>& ids, ItemKind kind, Lane& lane) {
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
    pack(trace.calls, calls[id.value()], ItemKind::Call, lanes.back());
  }

  std::vector<OpId> callbacks;
  for (const OpId id : trace.ops.ids()) {
    if (trace.ops[id].kind == OpKind::Callback) {
      callbacks.push_back(id);
    }
  }
  if (!callbacks.empty()) {
    lanes.push_back({Lane::Kind::Host, "callbacks", "host"});
    pack(trace.ops, callbacks, ItemKind::Op, lanes.back());
  }

  std::vector<OverheadId> overheads;
  for (const OverheadId id : trace.overheads.ids()) {
    overheads.push_back(id);
  }
  if (!overheads.empty()) {
    lanes.push_back({Lane::Kind::Host, "overhead", "driver and tracer"});
    pack(trace.overheads, overheads, ItemKind::Overhead, lanes.back());
  }
}

void addStreamLanes(const Trace& trace, Lanes& lanes) {
  for (const OpId id : trace.ops.ids()) {
    lanes.ofOps.push_back(static_cast<std::uint32_t>(lanes.firstOfGpu) +
                          trace.ops[id].stream.value());
  }
  for (const StreamId id : trace.streams.ids()) {
    lanes.all.push_back({Lane::Kind::Stream, std::string(trace.streamName(id)),
                         describe(trace.streams[id], trace)});
  }
}

void addEngineLanes(const Trace& trace, Lanes& lanes) {
  const auto queueOf = [&](OpId id) {
    const Op op = trace.ops[id];
    return std::tuple(trace.streams[op.stream].device, engineOf(op), op.channelKind, op.channel);
  };
  std::map<decltype(queueOf({})), std::uint32_t> numbers;
  for (const OpId id : trace.ops.ids()) {
    numbers.try_emplace(queueOf(id));
  }
  for (auto& [queue, number] : numbers) {
    const auto [device, engine, kind, channel] = queue;
    std::string detail = kind == ChannelKind::Unknown ? "engine" : fmt::format("queue {}", channel);
    if (trace.devices.size() > 1) {
      detail += fmt::format(", GPU {}", trace.devices[device].ordinal);
    }
    number = static_cast<std::uint32_t>(lanes.all.size());
    lanes.all.push_back({Lane::Kind::Stream, std::string(nameOf(engine)), std::move(detail)});
  }
  for (const OpId id : trace.ops.ids()) {
    lanes.ofOps.push_back(numbers[queueOf(id)]);
  }
}

void addWait(Lane& lane, TimeRange time, std::size_t position) {
  time.start = std::max(time.start, lane.waits.end());
  if (time.duration() > kClockSkew) {
    lane.waits.add(time, static_cast<std::uint32_t>(position));
  }
}

/// An operation's waits show from when those before it in the lane have ended.
void addWaits(const AnalysedTrace& run, std::span<const OpId> ops, Lane& lane) {
  const Waits& waits = run.analysis.waits;
  Nanos idleFrom = 0;
  for (const OpId id : ops) {
    for (const Wait& wait : waits.of(id)) {
      if (!isWithinStream(wait.cause) && wait.cause != Cause::Launch) {
        addWait(lane, {std::max(wait.time.start, idleFrom), wait.time.end},
                &wait - waits.ofOps.data());
      }
    }
    idleFrom = std::max(idleFrom, run.trace.ops[id].end);
  }
}

void fillGpuLanes(const AnalysedTrace& run, Lanes& lanes) {
  std::vector<std::vector<OpId>> ops(lanes.all.size());
  for (const OpId id : run.trace.ops.ids()) {
    ops[lanes.ofOps[id.value()]].push_back(id);
  }
  for (std::size_t lane = lanes.firstOfGpu; lane < ops.size(); ++lane) {
    pack(run.trace.ops, ops[lane], ItemKind::Op, lanes.all[lane]);
    addWaits(run, ops[lane], lanes.all[lane]);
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

std::size_t Lanes::of(const Trace& trace, MarkId id) const {
  const Mark mark = trace.marks[id];
  return mark.stream ? firstOfGpu + mark.stream.value() : trace.calls[mark.call].thread.value();
}

Lanes buildLanes(const AnalysedTrace& run, Grouping grouping, std::span<const TimeRange> markTimes,
                 std::span<const Occupancy> occupancy) {
  const Trace& trace = run.trace;
  Lanes lanes;
  addHostLanes(trace, lanes.all);
  const std::vector<Wait>& blocks = run.analysis.waits.ofCalls;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    addWait(lanes.all[trace.calls[CallId(blocks[i].waiter)].thread.value()], blocks[i].time, i);
  }

  lanes.firstOfGpu = lanes.all.size();
  if (grouping == Grouping::Streams) {
    addStreamLanes(trace, lanes);
    addMarks(trace, markTimes, lanes);
  } else {
    addEngineLanes(trace, lanes);
  }
  fillGpuLanes(run, lanes);

  for (const DeviceId id : trace.devices.ids()) {
    lanes.all.push_back(
        overlapStrip(occupancy[id.value()], fmt::format("GPU {}", trace.devices[id].ordinal)));
  }
  return lanes;
}

}  // namespace streamscope
