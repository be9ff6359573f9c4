#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "core/1_base/frames.h"
#include "core/1_base/json.h"
#include "core/1_base/plain_text.h"
#include "core/1_base/text.h"
#include "core/2_rules/cuda_functions.h"
#include "core/4_ingest/assembly/program_trace.h"
#include "core/4_ingest/importers/importers.h"
#include "core/4_ingest/importers/json_events.h"
#include "core/4_ingest/importers/kineto_collectives.h"
#include "core/4_ingest/importers/kineto_events.h"
#include "core/4_ingest/importers/kineto_stacks.h"
#include "core/4_ingest/importers/overhead_names.h"

namespace streamscope {
namespace {

using kineto::Event;
using kineto::Kind;

template <class T = std::uint32_t>
T orZero(std::int64_t number) {
  return static_cast<T>(std::max<std::int64_t>(number, 0));
}

bool isId(std::int64_t number) {
  return number >= 0 && number != std::numeric_limits<std::uint32_t>::max();
}

Memory memoryNamed(std::string_view name) {
  if (contains(name, "Pageable")) {
    return Memory::Pageable;
  }
  if (contains(name, "Pinned")) {
    return Memory::Pinned;
  }
  if (contains(name, "Managed")) {
    return Memory::Managed;
  }
  return contains(name, "Device") || contains(name, "Array") ? Memory::Device : Memory::Unknown;
}

/// From "Memcpy HtoD (Pageable -> Device)". An A is an array, which is on the device.
void describeCopy(std::string_view name, Op& op) {
  if (const std::size_t to = name.find("to"); to > 0 && to < name.size() - 2) {
    const bool fromHost = name[to - 1] == 'H';
    if (name[to - 1] == 'P') {
      op.direction = CopyDirection::Peer;
    } else if (name[to + 2] == 'H') {
      op.direction = fromHost ? CopyDirection::HostToHost : CopyDirection::DeviceToHost;
    } else {
      op.direction = fromHost ? CopyDirection::HostToDevice : CopyDirection::DeviceToDevice;
    }
  }
  const std::size_t arrow = std::min(name.find("->"), name.size());
  op.from = memoryNamed(name.substr(0, arrow));
  op.to = memoryNamed(name.substr(arrow));
}

/// CUPTI's numbers.
ChannelKind channelKindOf(const Event& event) {
  if (event.channelType == 1 || (event.channelType < 0 && event.kind == Kind::Kernel)) {
    return ChannelKind::Compute;
  }
  return event.channelType == 2 ? ChannelKind::Copy : ChannelKind::Unknown;
}

/// Turns events into records. A GPU stands for its context, since some files name none.
class Gatherer {
 public:
  void add(const Event& event) {
    if (event.kind == Kind::Name) {
      return addName(event);
    }
    hasEvents_ = true;
    if (event.kind == Kind::EventRecord) {
      return addRecord(event);
    }
    if (!event.start || !event.duration) {
      ++untimed_;
      return;
    }
    const TimeRange time{*event.start, *event.start + *event.duration};
    if (event.kind <= Kind::Memset) {
      addWork(event, time);
    } else if (event.kind == Kind::Sync) {
      addSync(event);
    } else if (event.kind == Kind::PythonCall) {
      pythonCalls_.add(time, orZero(event.tid), event.name);
    } else if (event.kind == Kind::Overhead) {
      records_.overheads.push_back({time, overheadKindNamed(event.name)});
    } else {
      addOfHost(event, time);
    }
  }

  [[nodiscard]] bool hasEvents() const { return hasEvents_; }
  [[nodiscard]] std::size_t untimed() const { return untimed_; }

  ProcessRecords finish() {
    if (hasManyCallsTwice()) {
      refuseJoinedTraces();
    }
    constexpr std::uint32_t kUsualLegacyStream = 7;
    for (const std::uint32_t device : devices_) {
      records_.contexts.push_back({device, device, kUsualLegacyStream});
    }
    for (activity::EventUse& use : records_.eventUses) {
      if (use.syncId == activity::kUnknownRecord && recordedEvents_.contains(use.event)) {
        use.syncId.reset();  // It is for the event's latest record.
      }
    }
    for (auto& [correlation, use] : eventRecords_) {  // A stream can wait for another GPU's.
      if (const auto owner = owners_.find(use.stream.stream);
          owner != owners_.end() && !streams_.contains(use.stream)) {
        use.stream.context = owner->second;
      }
      records_.eventUses.push_back(use);
    }
    for (const auto& [key, name] : threadNames_) {
      if (key.first == pid_ && key.second != pid_) {
        records_.threads.push_back({.id = orZero(key.second), .name = records_.names.intern(name)});
      }
    }
    pythonCalls_.addStacksTo(records_);
    return {orZero(pid_), processNames_[pid_], std::move(records_)};
  }

 private:
  /// As when the processes of several traces have one id, each in a container of its own.
  [[nodiscard]] bool hasManyCallsTwice() const {
    std::vector<std::pair<std::uint32_t, StringId>> calls;
    for (const activity::ApiCall& call : records_.calls) {
      if (call.correlation != 0) {
        calls.emplace_back(call.correlation, call.name);
      }
    }
    std::ranges::stable_sort(calls);
    return 10 * std::ranges::unique(calls).size() > calls.size();
  }

  activity::StreamKey streamOf(const Event& event, std::int64_t stream) {
    const std::uint32_t device =
        orZero(event.device >= 0 ? event.device : event.pid) % activity::kMigrationContexts;
    devices_.insert(device);
    return {device, orZero(stream)};
  }

  void addName(const Event& event) {
    if (event.name == "process_name") {
      processNames_[event.pid] = elided(plainText(event.givenName), 40);
    } else if (event.name == "thread_name") {
      threadNames_[{event.pid, event.tid}] = trimmed(event.givenName);
    }
  }

  void addWork(const Event& event, TimeRange time) {
    Op op{.start = time.start, .end = time.end, .label = records_.names.intern(event.name)};
    if (event.kind == Kind::Kernel) {
      op.blocks = orZero(event.blocks);
      op.threads = orZero<std::uint16_t>(event.threads);
      op.registers = orZero<std::uint16_t>(event.registers);
      op.sharedMemory = orZero(event.sharedMemory);
      kineto::addCollective(event.collective, time, records_);
    } else if (event.kind == Kind::Copy) {
      op.kind = OpKind::Copy;
      describeCopy(event.name, op);
    } else {
      op.kind = OpKind::Memset;
      op.to = memoryNamed(event.name);
    }
    op.bytes = orZero<Bytes>(event.bytes);
    if (event.channel >= 0) {
      op.channel = orZero(event.channel);
      op.channelKind = channelKindOf(event);
    }
    op.graphExec = orZero(event.graph);
    op.graphNode = op.graphExec != 0 ? 1 : 0;  // With no edges, nodes are numbered by their starts.
    const activity::StreamKey stream =
        streamOf(event, event.stream >= 0 ? event.stream : event.tid);
    if (streams_.insert(stream).second) {
      owners_[stream.stream] = stream.context;
    }
    if (event.priority != 0 && op.graphNode == 0 && prioritised_.insert(stream).second) {
      records_.streams.push_back(
          {.key = stream, .priority = static_cast<std::int32_t>(event.priority)});
    }
    records_.work.push_back({op, stream, orZero(event.correlation)});
  }

  void addOfHost(const Event& event, TimeRange time) {
    pid_ = pid_ < 0 ? event.pid : pid_;
    if (event.kind == Kind::Call) {
      if (event.pid >= 0 && std::exchange(caller_, event.pid).value_or(event.pid) != event.pid) {
        refuseJoinedTraces();
      }
      records_.calls.push_back({.time = time,
                                .name = records_.names.intern(withoutVersion(event.name)),
                                .thread = orZero(event.tid),
                                .correlation = orZero(event.correlation)});
      if (event.bytes > 0) {  // ROCm's copies have no size of their own.
        records_.details.push_back(
            {.correlation = orZero(event.correlation), .bytes = orZero<Bytes>(event.bytes)});
      }
    } else {
      records_.ranges.push_back(
          {time, event.kind == Kind::Operator ? RangeKind::Operator : RangeKind::Annotation,
           records_.names.intern(event.name), orZero(event.tid)});
    }
  }

  void addRecord(const Event& event) {
    if (isId(event.correlation) && isId(event.stream)) {
      eventRecords_[event.correlation] = {MarkKind::Record, streamOf(event, event.stream),
                                          orZero(event.recordedEvent), event.correlation,
                                          orZero(event.correlation)};
      if (event.recordedEvent > 0) {
        recordedEvents_.insert(orZero(event.recordedEvent));
      }
    }
  }

  /// In older files an event's record has no entry, and shows only through the waits for it.
  void addSync(const Event& event) {
    const std::uint32_t correlation = orZero(event.correlation);
    const bool streamWaits = contains(event.name, "Wait");
    if (!streamWaits && !contains(event.name, "Event")) {
      records_.hostSyncs.push_back(
          {isId(event.stream) ? std::optional(streamOf(event, event.stream)) : std::nullopt,
           correlation});
      return;
    }
    activity::EventUse use{.kind = streamWaits ? MarkKind::Wait : MarkKind::HostWait,
                           .stream = streamOf(event, event.stream),
                           .event = orZero(event.awaitedEvent),
                           .syncId = activity::kUnknownRecord,
                           .correlation = correlation};
    if (isId(event.awaitedRecord) && isId(event.awaitedStream)) {
      use.syncId = event.awaitedRecord;
      eventRecords_.try_emplace(
          event.awaitedRecord,
          activity::EventUse{MarkKind::Record, streamOf(event, event.awaitedStream), use.event,
                             use.syncId, orZero(event.awaitedRecord)});
    }
    records_.eventUses.push_back(use);
  }

  activity::Records records_;
  kineto::PythonCalls pythonCalls_;
  bool hasEvents_ = false;
  std::size_t untimed_ = 0;  ///< Events that were left out.
  std::int64_t pid_ = -1;
  std::optional<std::int64_t> caller_;  ///< The process of the calls.
  std::set<std::uint32_t> devices_;
  std::set<activity::StreamKey> streams_;
  std::set<activity::StreamKey> prioritised_;
  std::set<std::uint32_t> recordedEvents_;         ///< All of whose records have entries.
  std::map<std::uint32_t, std::uint32_t> owners_;  ///< Of each stream with work: its GPU.
  std::map<std::int64_t, activity::EventUse> eventRecords_;
  std::map<std::int64_t, std::string> processNames_;
  std::map<std::pair<std::int64_t, std::int64_t>, std::string> threadNames_;
};

/// Null if it is not there, or `object` is not one.
const Json& memberOf(const Json& object, const char* name) {
  static const Json kNull;
  return object.contains(name) ? object[name] : kNull;
}

/// -1 if there is none. Tools that rewrite JSON can make a whole number a float or a text.
std::int64_t numberOf(const Json& object, const char* name) {
  constexpr double kLargest = 9e18;
  const Json& given = memberOf(object, name);
  const Json parsed =
      given.is_string() ? Json::parse(given.get<std::string>(), nullptr, false) : Json();
  const Json& member = given.is_string() ? parsed : given;
  return member.is_number() && std::abs(member.get<double>()) < kLargest
             ? member.get<std::int64_t>()
             : -1;
}

void addGpus(const Json& properties, activity::Records& records) {
  for (const Json& gpu : properties) {
    const auto number = [&](const char* name) { return orZero(numberOf(gpu, name)); };
    const Json& name = memberOf(gpu, "name");
    records.gpus.push_back(
        {{.name = records.names.intern(name.is_string() ? name.get<std::string>() : ""),
          .ordinal = number("id"),
          .computeMajor = number("computeMajor"),
          .computeMinor = number("computeMinor"),
          .multiprocessors = number("numSms"),
          .threadsPerMultiprocessor = number("maxThreadsPerMultiprocessor"),
          .registersPerMultiprocessor = number("regsPerMultiprocessor"),
          .sharedMemoryPerMultiprocessor = number("sharedMemPerMultiprocessor"),
          .memory = orZero<Bytes>(numberOf(gpu, "totalGlobalMem")),
          .sharedMemoryPerBlock =
              std::min(number("sharedMemPerBlockOptin"), number("sharedMemPerMultiprocessor"))}});
  }
}

Json parsedOutline(const EventFile& file) {
  constexpr int kDeepest = 16;
  return Json::parse(
      file.outline,
      [](int depth, Json::parse_event_t /*what*/, Json& /*value*/) { return depth < kDeepest; },
      false);
}

}  // namespace

std::optional<Trace> readKineto(const std::filesystem::path& path, ReadMonitor& monitor) {
  InputStream input(path, monitor);
  Gatherer gatherer;
  const EventFile file =
      kineto::forEachEvent(input, [&](const Event& event) { gatherer.add(event); });
  if (contains(file.outline, "\"streamscope\":")) {
    return std::nullopt;
  }
  const Json outline = parsedOutline(file);
  if (!gatherer.hasEvents() && !(file.hasEvents && outline.contains("schemaVersion"))) {
    throw FormatError(
        file.isCut ? "it is JSON that is cut short, with nothing that can be used before the cut"
                   : "it is JSON, but not a trace that Streamscope exported or that PyTorch's "
                     "profiler wrote; 'streamscope record -- PROGRAM' records any CUDA program");
  }

  std::vector<ProcessRecords> processes;
  ProcessRecords& process = processes.emplace_back(gatherer.finish());
  addGpus(memberOf(outline, "deviceProperties"), process.records);
  if (const std::int64_t rank = numberOf(memberOf(outline, "distributedInfo"), "rank"); rank >= 0) {
    process.rank = Rank(rank);
    process.worldSize = orZero(numberOf(memberOf(outline, "distributedInfo"), "world_size"));
  }
  if (const Json& host = memberOf(outline, "host_name"); host.is_string()) {
    process.host = host.get<std::string>();
  }
  // Files with no base time count from 1970.
  process.clockOrigin = orZero<Nanos>(numberOf(outline, "baseTimeNanoseconds"));
  TraceInfo info{.source = SourceKind::Imported,
                 .title = path.filename(),
                 .producer = "PyTorch's profiler",
                 .driverVersion = orZero(numberOf(outline, "cuda_driver_version")),
                 .runtimeVersion = orZero(numberOf(outline, "cuda_runtime_version"))};
  if (file.isCut) {
    info.warn(WarningKind::DamagedFile,
              "only the first part of the file could be read: it is cut short");
  }
  if (file.unreadable > 0) {
    info.warn(WarningKind::InvalidRecords,
              fmt::format("{} not valid JSON, and left out",
                          counted(file.unreadable, "event is", "events are")));
  }
  if (gatherer.untimed() > 0) {
    info.warn(WarningKind::InvalidRecords,
              fmt::format("{} left out, because 'ts' or 'dur' is not a number",
                          counted(gatherer.untimed(), "event is", "events are")));
  }
  if (outline.is_discarded()) {
    info.warn(
        WarningKind::DamagedFile,
        "the JSON around the events is cut short or not valid, so the GPUs' names and properties "
        "are not known");
  }
  Trace trace = traceOfProgram(std::move(processes), std::move(info));
  if (!trace.frames.empty()) {
    trace.info.warn(WarningKind::FormatGaps,
                    "PyTorch's stacks give only the line at which each function was entered");
  }
  return trace;
}

}  // namespace streamscope
