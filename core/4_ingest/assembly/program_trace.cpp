#include "core/4_ingest/assembly/program_trace.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "core/1_base/plain_text.h"
#include "core/1_base/text.h"
#include "core/3_trace/merge.h"
#include "core/4_ingest/assembly/absurd_times.h"
#include "core/4_ingest/assembly/assemble.h"
#include "core/4_ingest/assembly/captures.h"
#include "core/4_ingest/assembly/graph_work.h"
#include "core/4_ingest/assembly/infer_links.h"
#include "core/4_ingest/assembly/tidy_records.h"
#include "core/4_ingest/assembly/unfinished.h"
#include "core/4_ingest/stacks/stack_tables.h"

namespace streamscope {
namespace {

using activity::Records;

Nanos lastTimeOf(ProcessRecords& process) {
  Nanos last = process.stoppedAt;
  filterTimes(process.records, [&](Nanos /*start*/, Nanos end) {
    last = std::max(last, end);
    return true;
  });
  return last;
}

/// Processes can each know a GPU by another ordinal. It keeps the first that no other GPU has.
class GpuNumbers {
 public:
  /// Gives the trace's devices, which have the process's ordinals, their properties and numbers.
  void describe(Trace& trace, const Records& records) {
    for (const DeviceId id : trace.devices.ids()) {
      const std::uint32_t ordinal = trace.devices[id].ordinal;
      const auto found = std::ranges::find(records.gpus, ordinal,
                                           [](const auto& gpu) { return gpu.device.ordinal; });
      activity::Gpu gpu = found == records.gpus.end() ? activity::Gpu() : *found;
      gpu.device.name = trace.strings.intern(records.names[gpu.device.name]);
      constexpr Identity kUnknown{};
      gpu.device.ordinal = gpu.identity == kUnknown ? ordinal : numberOf(gpu.identity, ordinal);
      trace.devices.set(id, gpu.device);
    }
  }

 private:
  using Identity = decltype(activity::Gpu::identity);

  std::uint32_t numberOf(const Identity& identity, std::uint32_t wanted) {
    const auto [known, isNew] = numbers_.try_emplace(identity, wanted);
    while (isNew && !taken_.insert(known->second).second) {
      ++known->second;
    }
    return known->second;
  }

  std::map<Identity, std::uint32_t> numbers_;
  std::set<std::uint32_t> taken_;
};

void tidy(ProcessRecords& process) {
  Records& records = process.records;
  for (activity::ApiCall& call : records.calls) {
    call.process = process.pid;
  }
  pairRangeEdges(records, lastTimeOf(process));
  makeNamesPlain(records);
  flattenCalls(records);
  attachOverheads(records);
  dropCaptured(records);
  recogniseOperators(records);
  prepareGraphs(records);
}

std::string titleOf(const ProcessRecords& process) {
  const std::string name = plainText(process.name);
  return process.rank
             ? fmt::format("{}{}rank {}", name, name.empty() ? "" : ", ", process.rank.value())
             : name;
}

Trace joined(ProcessRecords& process, std::uint32_t number, GpuNumbers& gpus) {
  Records& records = process.records;
  Trace trace;
  joinRecords(records, {.process = process.pid}, trace);
  gpus.describe(trace, records);
  trace.processes.add({.name = trace.strings.intern(titleOf(process)),
                       .process = number,
                       .rank = process.rank,
                       .host = process.host.empty() ? HostId() : addHost(trace, process.host),
                       .clockOrigin = static_cast<std::uint64_t>(
                           std::max<Nanos>(process.clockOrigin.value_or(0), 0) / kMicrosecond)});
  nestRanges(trace);
  for (const ThreadId id : trace.threads.ids()) {
    trace.threads.set<&Thread::process>(id, number);
  }
  for (const StreamId id : trace.streams.ids()) {
    trace.streams.set<&Stream::process>(id, number);
  }
  records = {};
  return trace;
}

void warnOfGaps(Trace& trace, LinkCounts links) {
  std::size_t callless = 0;
  bool hasQueues = trace.ops.empty();
  bool hasFlags = true;
  for (const Op op : trace.ops) {
    if (op.migration == Migration::None) {
      callless += op.call ? 0 : 1;
      hasQueues = hasQueues || op.channelKind != ChannelKind::Unknown;
      hasFlags =
          hasFlags && (trace.streams[op.stream].kind != StreamKind::Unknown || op.graphNode != 0);
    }
  }
  std::vector<std::string> gaps;
  if (links.missing > 0) {
    gaps.push_back(fmt::format("what {} for ({} inferred from timing)",
                               counted(links.missing, "wait was", "waits were"), links.inferred));
  }
  if (callless > 0) {
    gaps.push_back(
        fmt::format("when {} issued", counted(callless, "operation was", "operations were")));
  }
  if (!hasFlags) {
    gaps.emplace_back("which streams are blocking");
  }
  if (!hasQueues) {
    gaps.emplace_back("which hardware queues were used");
  }
  if (!gaps.empty()) {
    trace.info.warn(WarningKind::FormatGaps,
                    "the trace does not say " +
                        listOfChoices(std::vector<std::string_view>(gaps.begin(), gaps.end())));
  }
}

}  // namespace

Trace traceOfProgram(std::vector<ProcessRecords> processes, TraceInfo info) {
  std::size_t dropped = 0;
  std::size_t untimed = 0;
  for (ProcessRecords& process : processes) {
    adoptUnfinished(process.records, process.stoppedAt);
    dropped += process.records.dropped;
    untimed += process.records.untimed.size();
  }
  const bool isForeign = info.source == SourceKind::Imported;
  const std::size_t absurd = dropAbsurdTimes(processes, isForeign);

  std::vector<Trace> parts;
  std::set<std::uint32_t> numbers;
  GpuNumbers gpus;
  LinkCounts links;
  std::size_t queued = 0;
  std::size_t lostLaunches = 0;
  for (ProcessRecords& process : processes) {
    std::uint32_t number = process.pid;
    while (!numbers.insert(number).second) {  // On another machine, or after the first had ended.
      ++number;
    }
    tidy(process);
    lostLaunches += isForeign ? countLostLaunches(process.records) : 0;
    Trace part = joined(process, number, gpus);
    part.info.source = info.source;
    adoptGraphWork(part);
    completeStacks(part);
    const LinkCounts own = inferLinks(part);
    links = {links.missing + own.missing, links.inferred + own.inferred};
    queued += placeUnfinished(part);
    if (!part.threads.empty() || !part.streams.empty() ||
        (parts.empty() && &process == &processes.back())) {
      parts.push_back(std::move(part));
    }
  }
  Trace trace = interleave(std::move(parts));
  trace.info = std::move(info);
  if (trace.ops.empty()) {
    trace.info.warn(WarningKind::NoWork, "the trace has no kernel, copy or memset");
  }
  warnOfUnfinished(trace, queued);
  warnOfLosses(dropped, untimed, trace.info);
  if (absurd > 0) {
    trace.info.warn(WarningKind::InvalidRecords,
                    fmt::format("{} left out, for a time or a duration that cannot be true",
                                counted(absurd, "record is", "records are")));
  }
  if (lostLaunches > 0) {
    trace.info.warn(WarningKind::DroppedRecords,
                    fmt::format("{} no recorded work, so the GPU did more than is shown",
                                counted(lostLaunches, "launch of a kernel or a graph has",
                                        "launches of kernels or graphs have")));
  }
  warnOfGaps(trace, links);
  return trace;
}

}  // namespace streamscope
