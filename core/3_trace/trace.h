#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/3_trace/rows.h"
#include "core/3_trace/source.h"
#include "core/3_trace/warning.h"

namespace streamscope {

enum class SourceKind : std::uint8_t { Measured, Simulated, Imported };
constexpr auto enumNames(SourceKind /*tag*/) {
  return makeNames("measured", "simulated", "imported");
}

struct TraceInfo {
  SourceKind source = SourceKind::Measured;
  std::string title;
  std::string recordedAt;  ///< UTC, as 2026-01-31T12:00:00Z.
  std::string producer;    ///< "Streamscope 0.1.0".
  /// As CUDA gives them: 13000 is 13.0.
  std::uint32_t driverVersion = 0;
  std::uint32_t runtimeVersion = 0;
  std::uint32_t cuptiVersion = 0;
  ScenarioSource scenario;          ///< Its text is empty if the trace is not of a scenario.
  std::vector<Nanos> runWallTimes;  ///< Of every run, in order. The trace shows the median one.
  std::vector<Warning> warnings;

  /// Does nothing if it has that warning already.
  void warn(WarningKind kind, std::string text);
  [[nodiscard]] bool has(WarningKind kind) const;
  /// The first warning which says that part of the run is missing, or null.
  [[nodiscard]] const Warning* firstLoss() const;
  [[nodiscard]] bool isComplete() const { return firstLoss() == nullptr; }
  bool operator==(const TraceInfo&) const = default;
};

/// What happened in one run: all that analysis and drawing know, wherever it came from.
struct Trace {
  TraceInfo info;
  StringPool strings;
  Table<Device> devices;
  Table<Process> processes;
  Table<Thread> threads;
  Table<Stream> streams;
  Table<StackFrame> frames;
  Table<Call> calls;
  Table<Op> ops;
  Table<Mark> marks;
  Table<Overhead> overheads;
  Table<Timer> timers;
  Table<GraphEdge> graphEdges;
  Table<Range> ranges;
  Table<Sample> samples;
  Table<KeptWait> keptWaits;
  Table<Collective> collectives;
  Table<Race> races;
  Table<CheckedKernel> checkedKernels;
  /// By `Process::host`, as far as they are known. They tell which processes of several traces
  /// share a machine, and are never saved.
  std::vector<std::string> hostNames;

  [[nodiscard]] StepId stepOf(CallId call) const { return call ? calls[call].step : StepId(); }
  [[nodiscard]] std::string_view streamName(StreamId id) const { return strings[streams[id].name]; }
  /// Recorded or imported, as against a run of a scenario.
  [[nodiscard]] bool isOfProgram() const { return !processes.empty(); }
};

/// Calls `visit(name, table)` for each table. A table refers only to itself and to earlier ones, so
/// whatever comes before a cut in a file makes sense by itself.
template <class AnyTrace, class Visit>
void forEachTable(AnyTrace& trace, const Visit& visit) {
  visit("devices", trace.devices);
  visit("processes", trace.processes);
  visit("threads", trace.threads);
  visit("streams", trace.streams);
  visit("frames", trace.frames);
  visit("calls", trace.calls);
  visit("ops", trace.ops);
  visit("marks", trace.marks);
  visit("overheads", trace.overheads);
  visit("timers", trace.timers);
  visit("graph_edges", trace.graphEdges);
  visit("ranges", trace.ranges);
  visit("samples", trace.samples);
  visit("kept_waits", trace.keptWaits);
  visit("collectives", trace.collectives);
  visit("races", trace.races);
  visit("checked_kernels", trace.checkedKernels);
}

/// Notes that the driver served a GPU's page faults. One kernel can make thousands of records, so
/// one that closely follows the last overhead is joined to it.
void addPageFaults(Trace& trace, DeviceId device, TimeRange time);

/// The machine with that name, which is added if it is new. Each empty name is a new machine.
HostId addHost(Trace& trace, std::string_view name);

/// Sets `Range::parent`. The ranges of each thread must be in the order of their starts, with the
/// outer one first.
void nestRanges(Trace& trace);

/// Moves every time, and the clocks' origins with them.
void shiftTimes(Trace& trace, Nanos later);

/// It becomes a part of the process's name too.
void setRank(Trace& trace, ProcessId id, Rank rank);

/// From the first host call to the end of everything.
TimeRange extentOf(const Trace& trace);
/// The same, with the ranges, which can begin before any call and end after all.
TimeRange extentWithRanges(const Trace& trace);

/// None if the trace has no such GPU.
DeviceId findDevice(const Trace& trace, std::uint32_t ordinal);

/// The devices' names: "NVIDIA H200".
std::string deviceNames(const Trace& trace);

/// What every view and export is marked with: "measured on NVIDIA H200".
std::string provenance(const Trace& trace);

/// The title, with the variant and the overrides that were chosen.
std::string heading(const Trace& trace);

/// "13.0" for 13000.
std::string formatCudaVersion(std::uint32_t version);

}  // namespace streamscope
