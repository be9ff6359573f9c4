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
#include "core/4_ingest/assembly/collective_rows.h"
#include "core/4_ingest/assembly/graph_work.h"
#include "core/4_ingest/assembly/infer_links.h"
#include "core/4_ingest/assembly/polls.h"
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
  foldPolls(records);
  attachOverheads(records);
  dropCaptured(records);
  recogniseOperators(records);
  prepareGraphs(records);
  // A program that starts its ranks itself gives them numbers only within its communicators.
  const auto world =
      std::ranges::max_element(records.communicators, {}, &activity::Communicator::size);
  if (world != records.communicators.end() && world->place && world->size > 1 &&
      (!process.rank || process.worldSize <= 1)) {
    process.rank = world->place;
    process.worldSize = 0;
  }
}

Trace joined(ProcessRecords& process, GpuNumbers& gpus) {
  Records& records = process.records;
  Trace trace;
  joinRecords(records, {.process = process.pid}, trace);
  gpus.describe(trace, records);
  trace.processes.add({.name = trace.strings.intern(plainText(process.name)),
                       .process = process.pid,
                       .host = process.host.empty() ? HostId() : addHost(trace, process.host),
                       .clockOrigin = static_cast<std::uint64_t>(
                           std::max<Nanos>(process.clockOrigin.value_or(0), 0) / kMicrosecond),
                       .worldSize = process.worldSize});
  if (process.rank) {
    setRank(trace, ProcessId(0), process.rank);
  }
  nestRanges(trace);
  for (const ThreadId id : trace.threads.ids()) {
    trace.threads.set<&Thread::process>(id, process.pid);
  }
  for (const StreamId id : trace.streams.ids()) {
    trace.streams.set<&Stream::process>(id, process.pid);
  }
  records = {.names = std::move(records.names),
             .communicators = std::move(records.communicators),
             .collectiveCalls = std::move(records.collectiveCalls)};
  return trace;
}

/// Processes that communicate are ranks, even if nothing gives their numbers.
void orderByRank(std::vector<Trace>& parts, TraceInfo& info) {
  const auto rankOf = [](const Trace& part) { return part.processes[ProcessId(0)].rank; };
  std::vector<Trace*> communicating;
  for (Trace& part : parts) {
    if (parts.size() > 1 &&
        part.ops.firstWhere([](const Op& op) { return op.collective != CollectiveKind::None; })) {
      communicating.push_back(&part);
    }
  }
  if (communicating.size() > 1 &&
      std::ranges::none_of(parts, [&](const Trace& part) { return bool(rankOf(part)); })) {
    for (std::size_t rank = 0; rank < communicating.size(); ++rank) {
      setRank(*communicating[rank], ProcessId(0), Rank(rank));
    }
    info.warn(WarningKind::FormatGaps,
              "the trace names no ranks, so these are numbered in the order of their processes");
  }
  std::ranges::stable_sort(parts, {}, rankOf);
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
  GpuNumbers gpus;
  LinkCounts links;
  std::size_t queued = 0;
  std::size_t lostLaunches = 0;
  for (ProcessRecords& process : processes) {
    tidy(process);
    lostLaunches += isForeign ? countLostLaunches(process.records) : 0;
    Trace part = joined(process, gpus);
    part.info.source = info.source;
    adoptGraphWork(part);
    completeStacks(part);
    const LinkCounts own = inferLinks(part);
    links = {links.missing + own.missing, links.inferred + own.inferred};
    queued += placeUnfinished(part);
    addCollectives(std::exchange(process.records, {}), part);
    if (!part.threads.empty() || !part.streams.empty() || !part.checkedKernels.empty() ||
        (parts.empty() && &process == &processes.back())) {
      parts.push_back(std::move(part));
    }
  }
  orderByRank(parts, info);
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
