#include "core/3_trace/validate.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/1_base/error.h"
#include "core/1_base/file_limits.h"

namespace streamscope {
namespace {

/// About 100 days, within which a double holds every nanosecond.
constexpr Nanos kLatestTime = Nanos{1} << 53;

/// Whether a cell's value is possible, judged by its type alone.
class CellCheck {
 public:
  explicit CellCheck(const Trace& trace) : trace_(trace) {}

  bool operator()(StringId id) const { return within(id, trace_.strings); }
  bool operator()(DeviceId id) const { return within(id, trace_.devices); }
  bool operator()(ThreadId id) const { return within(id, trace_.threads); }
  bool operator()(StreamId id) const { return within(id, trace_.streams); }
  bool operator()(FrameId id) const { return within(id, trace_.frames); }
  bool operator()(CallId id) const { return within(id, trace_.calls); }
  bool operator()(OpId id) const { return within(id, trace_.ops); }
  bool operator()(MarkId id) const { return within(id, trace_.marks); }
  bool operator()(RangeId id) const { return within(id, trace_.ranges); }
  bool operator()(HostId id) const { return !id || id.value() < limits::kTraceProcesses; }
  bool operator()(Rank /*rank*/) const { return true; }
  bool operator()(StepId /*id*/) const { return true; }
  bool operator()(CallPosition /*id*/) const { return true; }
  bool operator()(Nanos time) const { return time >= 0 && time < kLatestTime; }
  bool operator()(std::integral auto /*number*/) const { return true; }

  template <NamedEnum Enum>
  bool operator()(Enum value) const {
    return static_cast<std::size_t>(value) < kEnumNames<Enum>.size();
  }

 private:
  static bool within(auto id, const auto& table) { return !id || id.value() < table.size(); }

  const Trace& trace_;
};

/// The size, if all are possible, as defaults always are.
template <class T>
std::size_t firstImpossible(const PackedColumn<T>& values, const CellCheck& isPossible) {
  std::size_t at = values.isBlank() ? values.size() : 0;
  while (at < values.size() && isPossible(values[at])) {
    ++at;
  }
  return at;
}

// What a row must keep beyond the possible values of its cells.

bool isWhole(const Trace& /*trace*/, auto /*id*/) {
  return true;
}

bool isWhole(const Trace& trace, StreamId id) {
  return static_cast<bool>(trace.streams[id].device);
}

bool isWhole(const Trace& trace, FrameId id) {
  return !trace.frames[id].caller || trace.frames[id].caller < id;
}

bool isWhole(const Trace& trace, SampleId id) {
  const Sample sample = trace.samples[id];
  return sample.thread && sample.stack && sample.start <= sample.end;
}

bool isWhole(const Trace& trace, CallId id) {
  const Call call = trace.calls[id];
  return call.thread && call.start <= call.end;
}

bool isWhole(const Trace& trace, OpId id) {
  const Op op = trace.ops[id];
  return op.stream && op.start <= op.end;
}

bool isWhole(const Trace& trace, MarkId id) {
  const Mark mark = trace.marks[id];
  const bool boundToEarlierRecord =
      !mark.record || (mark.record < id && trace.marks[mark.record].kind == MarkKind::Record);
  return mark.call && (mark.stream || mark.kind == MarkKind::HostWait) && boundToEarlierRecord;
}

bool isWhole(const Trace& trace, OverheadId id) {
  return trace.overheads[id].start <= trace.overheads[id].end;
}

bool isWhole(const Trace& trace, TimerId id) {
  return trace.timers[id].start <= trace.timers[id].end;
}

bool isWhole(const Trace& trace, RangeId id) {
  const Range range = trace.ranges[id];
  return range.start <= range.end && (!range.parent || range.parent < id) &&
         (range.kind == RangeKind::Graph ? bool(range.stream) : bool(range.thread));
}

bool isWhole(const Trace& trace, KeptWaitId id) {
  const KeptWait wait = trace.keptWaits[id];
  return wait.start <= wait.end && bool(wait.op) != bool(wait.hostCall);
}

bool isWhole(const Trace& trace, CollectiveId id) {
  return static_cast<bool>(trace.collectives[id].op);
}

bool isWhole(const Trace& trace, RaceId id) {
  return trace.races[id].firstStream && trace.races[id].secondStream;
}

}  // namespace

std::string findExcess(const Trace& trace) {
  for (const auto& [what, count, most] :
       {std::tuple("GPUs", trace.devices.size(), limits::kTraceDevices),
        {"processes", trace.processes.size(), limits::kTraceProcesses},
        {"streams", trace.streams.size(), limits::kTraceStreams},
        {"threads", trace.threads.size(), limits::kTraceThreads}}) {
    if (count > most) {
      return fmt::format("it has more than {} {}, which is the limit", most, what);
    }
  }
  return {};
}

std::string findInconsistency(const Trace& trace) {
  std::string problem = findExcess(trace);
  if (!problem.empty()) {
    return problem;
  }
  if (!CellCheck(trace)(trace.info.source) ||
      !std::ranges::all_of(trace.info.runWallTimes, CellCheck(trace))) {
    return "its source or its run times are impossible";
  }
  forEachTable(trace, [&](std::string_view name, const auto& table) {
    table.forEachColumn([&](auto column, const auto& values) {
      const std::size_t bad = firstImpossible(values, CellCheck(trace));
      if (problem.empty() && bad < values.size()) {
        problem = fmt::format("'{}' is out of range in row {} of {}", column.name, bad, name);
      }
    });
    for (const auto id : table.ids()) {
      if (problem.empty() && !isWhole(trace, id)) {
        problem = fmt::format("row {} of {} is incomplete or out of order", id.value(), name);
      }
    }
  });
  return problem;
}

Trace validated(Trace trace) {
  if (const std::string problem = findInconsistency(trace); !problem.empty()) {
    throw FormatError(problem);
  }
  return trace;
}

}  // namespace streamscope
