#include "core/6_experiment/export/chrome_json_writer.h"

#include <map>

#include "core/1_base/text.h"
#include "core/3_trace/files/json_rows.h"
#include "core/3_trace/order/mark_times.h"
#include "core/4_scenario/syntax/sharing.h"
#include "core/6_experiment/export/slice_rows.h"

namespace streamscope {
namespace {

/// The format's own nesting: a process for the host and for each GPU, and a thread for each lane.
/// Viewers need slices in a thread to nest, so waits and overheads get threads of their own.
struct Track {
  std::uint32_t pid;
  std::uint32_t tid;
};

constexpr std::uint32_t kHostPid = 1;
constexpr std::string_view kChromeJsonStart = "{\"displayTimeUnit\":\"ns\",\n\"traceEvents\":[\n";

/// Written digit by digit, since a double would round long times.
std::string microseconds(Nanos time) {
  return fmt::format("{}.{:03}", time / kMicrosecond, time % kMicrosecond);
}

Json infoToJson(const Trace& trace) {
  const TraceInfo& info = trace.info;
  const StoredWarnings warnings = StoredWarnings::of(info.warnings);
  Json object{{"version", kTraceVersion},
              {"source", nameOf(info.source)},
              {"title", info.title},
              {"recorded_at", info.recordedAt},
              {"producer", info.producer},
              {"driver_version", info.driverVersion},
              {"runtime_version", info.runtimeVersion},
              {"cupti_version", info.cuptiVersion},
              {"scenario",
               {{"name", info.scenario.name},
                {"text", withoutComments(withoutFolders(info.scenario.text))},
                {"variant", info.scenario.choices.variant},
                {"overrides", info.scenario.choices.overrides}}},
              {"run_wall_ns", info.runWallTimes},
              {"warnings", warnings.texts},
              {"losses", warnings.losses},
              {"warning_kinds", warnings.kinds}};
  const auto addTable = [&](const char* name, const auto& table) {
    Json& rows = object[name] = Json::array();
    for (const auto id : table.ids()) {
      rows.push_back(rowToJson(table[id], trace.strings));
    }
  };
  addTable("devices", trace.devices);
  addTable("processes", trace.processes);
  addTable("threads", trace.threads);
  addTable("streams", trace.streams);
  addTable("frames", trace.frames);
  addTable("samples", trace.samples);
  addTable("timers", trace.timers);
  addTable("graph_edges", trace.graphEdges);
  addTable("kept_waits", trace.keptWaits);
  addTable("collectives", trace.collectives);
  addTable("races", trace.races);
  addTable("checked_kernels", trace.checkedKernels);
  return object;
}

class EventWriter {
 public:
  EventWriter(const Trace& trace, const ByteSink& sink)
      : trace_(trace), sink_(sink), rows_(trace) {}

  void writeAll() {
    writeNames();
    for (const CallId id : trace_.calls.ids()) {
      const Call call = trace_.calls[id];
      slice("calls", id, call, trace_.strings[call.name], trackOf(id), {call.start, call.end});
    }
    for (const OpId id : trace_.ops.ids()) {
      const Op op = trace_.ops[id];
      const Track track = rowOf(op.stream, rows_.ops[id.value()]);
      slice("ops", id, op, trace_.strings[op.label], track, {op.start, op.end});
      if (op.call) {
        flow("issue", trackOf(op.call), trace_.calls[op.call].start, track, op.start);
      }
    }
    writeMarks();
    for (const OverheadId id : trace_.overheads.ids()) {
      const Overhead overhead = trace_.overheads[id];
      slice("overheads", id, overhead, nameOf(overhead.kind),
            rowOf(overheadTrack(), "overhead", rows_.overheads[id.value()]),
            {overhead.start, overhead.end});
    }
    for (const RangeId id : trace_.ranges.ids()) {
      const Range range = trace_.ranges[id];
      const std::uint32_t row = rows_.ranges[id.value()];
      slice("ranges", id, range, trace_.strings[range.name],
            range.thread ? rowOf(range.thread, row) : rowOf(range.stream, row),
            {range.start, range.end});
    }
  }

 private:
  // Thread ids are unique across processes, as a real system's are.
  [[nodiscard]] Track trackOf(StreamId id) const {
    return {pidOf(trace_.streams[id].device), 1000 + 2 * id.value()};
  }
  [[nodiscard]] Track eventTrackOf(StreamId id) const {
    return {trackOf(id).pid, trackOf(id).tid + 1};
  }
  [[nodiscard]] Track overheadTrack() const {
    return {kHostPid, 1000 + 2 * static_cast<std::uint32_t>(trace_.streams.size())};
  }
  [[nodiscard]] Track trackOf(ThreadId id) const {
    return {kHostPid, overheadTrack().tid + 1 + id.value()};
  }
  static std::uint32_t pidOf(DeviceId id) { return kHostPid + 1 + id.value(); }

  /// A lane's further rows come after all lanes, and are named as they are first used.
  Track rowOf(Track lane, std::string_view laneName, std::uint32_t row) {
    if (row == 0) {
      return lane;
    }
    const std::uint32_t next = trackOf(ThreadId(trace_.threads.size() + furtherRows_.size())).tid;
    const auto [known, isNew] = furtherRows_.try_emplace({lane.tid, row}, Track{lane.pid, next});
    if (isNew) {
      name("thread_name", known->second, fmt::format("{} ({})", laneName, row + 1));
    }
    return known->second;
  }
  Track rowOf(StreamId id, std::uint32_t row) {
    return rowOf(trackOf(id), trace_.streamName(id), row);
  }
  Track rowOf(ThreadId id, std::uint32_t row) {
    return rowOf(trackOf(id), trace_.strings[trace_.threads[id].name], row);
  }
  Track trackOf(CallId id) { return rowOf(trace_.calls[id].thread, rows_.calls[id.value()]); }

  void event(std::string_view phase, std::string_view name, Track track, std::string_view rest) {
    sink_(fmt::format(R"({}{{"ph":"{}","name":{},"pid":{},"tid":{},{}}})",
                      std::exchange(separator_, ",\n"), phase, serialised(name), track.pid,
                      track.tid, rest));
  }

  void name(std::string_view what, Track track, std::string_view text) {
    event("M", what, track, fmt::format(R"("args":{{"name":{}}})", serialised(text)));
  }

  void writeNames() {
    name("process_name", {kHostPid, 0}, "host");
    for (const DeviceId id : trace_.devices.ids()) {
      const Device device = trace_.devices[id];
      name("process_name", {pidOf(id), 0},
           fmt::format("GPU {}: {} ({})", device.ordinal, trace_.strings[device.name],
                       nameOf(trace_.info.source)));
    }
    for (const ThreadId id : trace_.threads.ids()) {
      name("thread_name", trackOf(id), trace_.strings[trace_.threads[id].name]);
    }
    for (const StreamId id : trace_.streams.ids()) {
      name("thread_name", trackOf(id), trace_.streamName(id));
      name("thread_name", eventTrackOf(id), fmt::format("{} events", trace_.streamName(id)));
    }
    name("thread_name", overheadTrack(), "overhead");
  }

  template <class Row>
  void slice(std::string_view table, Index<Row> id, const Row& row, std::string_view label,
             Track track, TimeRange time) {
    Json args = rowToJson(row, trace_.strings);
    args["id"] = id.value();
    event("X", label, track,
          fmt::format(R"("cat":"{}","ts":{},"dur":{},"args":{})", table, microseconds(time.start),
                      microseconds(time.duration()), serialised(args)));
  }

  void flow(std::string_view label, Track from, Nanos fromTime, Track to, Nanos toTime) {
    const auto end = [&, id = ++flows_](std::string_view phase, Track track, Nanos time) {
      event(phase, label, track,
            fmt::format(R"("cat":"flow","id":{},"ts":{},"bp":"e")", id, microseconds(time)));
    };
    end("s", from, fromTime);
    end("f", to, toTime);
  }

  /// A mark is an instant: where its stream went past it.
  void writeMarks() {
    if (trace_.marks.empty()) {
      return;
    }
    const std::vector<TimeRange> times = markTimes(trace_, Dependencies(trace_));
    const auto track = [&](const Mark& mark) {
      return mark.stream ? eventTrackOf(mark.stream) : trackOf(trace_.calls[mark.call].thread);
    };
    for (const MarkId id : trace_.marks.ids()) {
      const Mark mark = trace_.marks[id];
      const Nanos passed = times[id.value()].end;
      slice("marks", id, mark, fmt::format("{} {}", nameOf(mark.kind), trace_.strings[mark.event]),
            track(mark), {passed, passed});
      if (mark.record) {
        flow("event", track(trace_.marks[mark.record]), times[mark.record.value()].end, track(mark),
             passed);
      }
    }
  }

  const Trace& trace_;
  const ByteSink& sink_;
  SliceRows rows_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Track> furtherRows_;  ///< By lane and row.
  std::string_view separator_;
  std::size_t flows_ = 0;
};

}  // namespace

bool isOwnJson(std::string_view start) {
  return start.starts_with(kChromeJsonStart) && contains(start, R"("args":{"name":"host"})");
}

void writeChromeJson(const Trace& trace, const ByteSink& sink) {
  sink(kChromeJsonStart);
  EventWriter(trace, sink).writeAll();
  sink(fmt::format("\n],\n\"streamscope\":{}}}\n", serialised(infoToJson(trace))));
}

}  // namespace streamscope
