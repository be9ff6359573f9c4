#include "core/activity/program_trace.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/core.h>

#include "core/activity/assemble.h"
#include "core/activity/infer_links.h"
#include "core/activity/tidy_records.h"
#include "core/activity/unfinished.h"
#include "core/base/plain_text.h"
#include "core/base/text.h"
#include "core/trace/merge.h"
#include "core/trace/names.h"

namespace streamscope {
namespace {

using activity::Records;

/// Keeps the records with times for which `keep(start, end)`, which may change them, is true.
void filterTimes(Records& records, const auto& keep) {
  const auto filter = [&]<class Record>(std::vector<Record>& list) {
    std::size_t kept = 0;
    for (Record& record : list) {
      bool stays = true;
      if constexpr (std::is_same_v<Record, activity::Work>) {
        stays = keep(record.op.start, record.op.end);
      } else {
        stays = keep(record.time.start, record.time.end);
      }
      list[kept] = record;
      kept += stays ? 1 : 0;
    }
    list.resize(kept);
  };
  filter(records.calls);
  filter(records.work);
  filter(records.overheads);
  filter(records.pageFaults);
  filter(records.ranges);
}

Nanos lastTimeOf(ProcessRecords& process) {
  Nanos last = process.stoppedAt;
  filterTimes(process.records, [&](Nanos /*start*/, Nanos end) {
    last = std::max(last, end);
    return true;
  });
  return process.records.rangeEdges.empty()
             ? last
             : std::max(last, process.records.rangeEdges.back().time);
}

/// Makes times count from the first. Tracers sometimes give a time of zero, or of another clock:
/// what is a month from the bulk is left out. Returns how much work that was.
std::size_t startFromZero(std::vector<ProcessRecords>& processes) {
  constexpr Nanos kMonth = Nanos{30} * 24 * 3600 * kSecond;
  std::vector<Nanos> starts;
  for (ProcessRecords& process : processes) {
    filterTimes(process.records, [&](Nanos start, Nanos /*end*/) {
      starts.push_back(start);
      return true;
    });
  }
  if (starts.empty()) {
    return 0;
  }
  const auto middle = starts.begin() + std::ssize(starts) / 2;
  std::ranges::nth_element(starts, middle);
  const auto isSound = [bulk = static_cast<double>(*middle)](Nanos time) {
    return std::abs(static_cast<double>(time) - bulk) < static_cast<double>(kMonth);
  };
  Nanos origin = *middle;
  for (const Nanos start : starts) {
    origin = start < origin && isSound(start) ? start : origin;
  }
  std::size_t lost = 0;
  for (ProcessRecords& process : processes) {
    lost += process.records.work.size();
    filterTimes(process.records, [&](Nanos& start, Nanos& end) {
      if (!isSound(start) || !isSound(end)) {
        return false;
      }
      end = std::max(start, end) - origin;
      start -= origin;
      return true;
    });
    lost -= process.records.work.size();
  }
  return lost;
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

Trace joined(ProcessRecords& process, std::uint32_t number, GpuNumbers& gpus) {
  Records& records = process.records;
  for (activity::ApiCall& call : records.calls) {
    call.process = process.pid;
  }
  makeNamesPlain(records);
  flattenCalls(records);
  attachOverheads(records);
  dropCaptured(records);
  recogniseOperators(records);
  prepareGraphs(records);
  Trace trace;
  joinRecords(records, {.process = process.pid}, trace);
  gpus.describe(trace, records);
  trace.processes.add({trace.strings.intern(plainText(process.name)), number});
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
  for (const OpId id : trace.ops.ids()) {
    if (const Op op = trace.ops[id]; op.migration == Migration::None) {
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
    trace.info.warnings.push_back(
        std::string(kRoutineNote) +
        listOfChoices(std::vector<std::string_view>(gaps.begin(), gaps.end())));
  }
}

}  // namespace

Trace traceOfProgram(std::vector<ProcessRecords> processes, TraceInfo info) {
  std::size_t dropped = 0;
  std::size_t untimed = 0;
  for (ProcessRecords& process : processes) {
    pairRangeEdges(process.records, lastTimeOf(process));
    adoptUnfinished(process.records, process.stoppedAt);
    dropped += process.records.dropped;
    untimed += process.records.untimed.size();
  }
  untimed += startFromZero(processes);

  std::vector<Trace> parts;
  std::set<std::uint32_t> numbers;
  GpuNumbers gpus;
  LinkCounts links;
  std::size_t queued = 0;
  for (ProcessRecords& process : processes) {
    std::uint32_t number = process.pid;
    while (!numbers.insert(number).second) {  // On another machine, or after the first had ended.
      ++number;
    }
    Trace part = joined(process, number, gpus);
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
    trace.info.warnings.emplace_back("the trace has no kernel, copy or memset");
  }
  warnOfUnfinished(trace, queued);
  warnOfLosses(dropped, untimed, trace.info);
  warnOfGaps(trace, links);
  return trace;
}

}  // namespace streamscope
