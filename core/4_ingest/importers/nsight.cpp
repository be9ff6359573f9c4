#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <set>
#include <unordered_map>

#include "core/1_base/frames.h"
#include "core/1_base/text.h"
#include "core/2_rules/cuda_functions.h"
#include "core/4_ingest/assembly/program_trace.h"
#include "core/4_ingest/importers/database.h"
#include "core/4_ingest/importers/importers.h"
#include "core/4_ingest/importers/nsight_ranks.h"
#include "core/4_ingest/importers/nsight_stacks.h"
#include "core/4_ingest/importers/overhead_names.h"

namespace streamscope {
namespace {

using activity::Records;
using nsight::pidIn;
using nsight::Row;
using nsight::tidOf;
using nsight::timeOf;
using Columns = std::vector<std::string_view>;

constexpr std::string_view kKernels = "CUPTI_ACTIVITY_KIND_KERNEL";
constexpr std::string_view kCopies = "CUPTI_ACTIVITY_KIND_MEMCPY";
constexpr std::string_view kCalls = "CUPTI_ACTIVITY_KIND_RUNTIME";
constexpr std::string_view kRanges = "NVTX_EVENTS";
constexpr std::string_view kStrings = "StringIds";

bool isId(const Row& row, std::string_view column) {
  return row.find(column) && row.number(column) != std::numeric_limits<std::uint32_t>::max();
}

template <class T, std::size_t Size>
T entryOf(const std::array<T, Size>& table, std::optional<std::int64_t> number) {
  return number && *number >= 0 && *number < std::ssize(table) ? table.at(*number) : T();
}

/// Nsight's numbers, which are not CUPTI's.
Memory memoryOf(const Row& row, std::string_view column) {
  using enum Memory;
  constexpr std::array kKinds{Pageable, Pinned, Device, Device, Managed, Device, Managed};
  return entryOf(kKinds, row.find(column));
}

CopyDirection directionOf(const Row& row) {
  using enum CopyDirection;
  constexpr std::array kKinds{Unknown,        HostToDevice,
                              DeviceToHost,   HostToDevice,
                              DeviceToHost,   DeviceToDevice,
                              DeviceToDevice, DeviceToDevice,
                              DeviceToDevice, HostToHost,
                              Peer,           HostToDevice,
                              DeviceToHost,   Peer};
  return entryOf(kKinds, row.find("copyKind"));
}

class Reader {
 public:
  Reader(Database& database, ReadMonitor& monitor) : database_(database), monitor_(monitor) {
    for (const std::string_view table : {kStrings, kKernels, kCopies, kCalls, kRanges}) {
      rows_ += database.sizeOf(table);
    }
  }

  std::vector<ProcessRecords> run(TraceInfo& info) {
    read(kStrings, {"id", "value"}, [this](const Row& row) { strings_.add(row); });
    readWork();
    readCalls();
    readEvents();
    readRanges();
    readStreams();
    readContexts("TARGET_INFO_CUDA_NULL_STREAM", "streamId");
    readContexts("TARGET_INFO_CUDA_CONTEXT_INFO", "nullStreamId");
    readNames();
    readGpus();
    nsight::readRanks(database_, processes_);
    nsight::readStacks(database_, strings_, processes_, info);
    std::vector<ProcessRecords> all;
    for (auto& [pid, process] : processes_) {
      process.pid = pid;
      all.push_back(std::move(process));
    }
    all.resize(std::max<std::size_t>(all.size(), 1));
    return all;
  }

 private:
  void read(std::string_view table, const Columns& columns,
            const std::function<void(const Row&)>& visit) {
    constexpr std::uint64_t kRowsPerReport = 1024;
    database_.forEachRow(table, columns, [&](const Row& row) {
      if (rowsRead_++ % kRowsPerReport == 0) {
        monitor_.reached(rowsRead_, rows_);
      }
      visit(row);
    });
  }

  std::string_view stringIn(const Row& row, std::string_view column) const {
    return strings_[row.find(column)];
  }

  Records& recordsOf(const Row& row, std::string_view column) {
    return processes_[pidIn(row, column)].records;
  }

  /// Rows of work tell which GPU a context is on, where no table does.
  activity::StreamKey streamOfWork(const Row& row) {
    const std::uint32_t context = row.number("contextId") % activity::kMigrationContexts;
    if (knownContexts_.emplace(pidIn(row, "globalPid"), context).second) {
      recordsOf(row, "globalPid").contexts.push_back({context, row.number("deviceId")});
    }
    if (const std::uint32_t green = row.number("greenContextId");
        green != 0 && knownContexts_.emplace(pidIn(row, "globalPid"), green).second) {
      recordsOf(row, "globalPid").contexts.push_back({green, row.number("deviceId")});
    }
    return streamOf(row);
  }

  activity::StreamKey streamOf(const Row& row) {
    const activity::StreamKey key{row.number("contextId") % activity::kMigrationContexts,
                                  row.number("streamId")};
    if (const std::uint32_t green = row.number("greenContextId");
        green != 0 && isId(row, "streamId")) {
      greenStreams_[{pidIn(row, "globalPid"), key}] = green;
    }
    return key;
  }

  static Columns withColumnsOfWork(Columns columns) {
    columns.insert(columns.begin(),
                   {"start", "end", "globalPid", "contextId", "streamId", "correlationId",
                    "deviceId", "greenContextId", "graphId", "graphNodeId"});
    return columns;
  }

  /// `opOf(row, names)` reads what is particular to the table's kind of work.
  void readOps(std::string_view table, const Columns& columns, const auto& opOf) {
    read(table, withColumnsOfWork(columns), [&](const Row& row) {
      Records& records = recordsOf(row, "globalPid");
      Op op = opOf(row, records.names);
      op.start = timeOf(row).start;
      op.end = timeOf(row).end;
      op.graphExec = row.number("graphId");
      // With no edges, nodes are numbered by their starts.
      op.graphNode = row.number<std::uint64_t>("graphNodeId") != 0 ? 1 : 0;
      if (op.migration == Migration::None) {
        records.work.push_back({op, streamOfWork(row), row.number("correlationId")});
      } else {
        activity::addMigration(op, row.number("deviceId"), records);
      }
    });
  }

  void readWork() {
    readOps(kKernels,
            {"demangledName", "shortName", "gridX", "gridY", "gridZ", "blockX", "blockY", "blockZ",
             "registersPerThread", "staticSharedMemory", "dynamicSharedMemory"},
            [this](const Row& row, StringPool& names) {
              const std::string_view name = stringIn(row, "demangledName");
              return Op{.label = names.intern(name.empty() ? stringIn(row, "shortName") : name),
                        .blocks = activity::blocksIn(row.number("gridX"), row.number("gridY"),
                                                     row.number("gridZ")),
                        .threads = static_cast<std::uint16_t>(
                            row.number("blockX") * row.number("blockY") * row.number("blockZ")),
                        .registers = row.number<std::uint16_t>("registersPerThread"),
                        .sharedMemory =
                            row.number("staticSharedMemory") + row.number("dynamicSharedMemory")};
            });
    readOps(kCopies, {"bytes", "copyKind", "srcKind", "dstKind", "migrationCause"},
            [](const Row& row, StringPool& /*names*/) {
              constexpr std::uint32_t kFirstMigration = 11;
              return Op{.kind = OpKind::Copy,
                        .bytes = row.number<Bytes>("bytes"),
                        .direction = directionOf(row),
                        .from = memoryOf(row, "srcKind"),
                        .to = memoryOf(row, "dstKind"),
                        .migration = row.number("copyKind") >= kFirstMigration
                                         ? activity::migrationFor(row.number("migrationCause"))
                                         : Migration::None};
            });
    readOps("CUPTI_ACTIVITY_KIND_MEMSET", {"bytes", "memKind"},
            [](const Row& row, StringPool& /*names*/) {
              return Op{.kind = OpKind::Memset,
                        .bytes = row.number<Bytes>("bytes"),
                        .to = memoryOf(row, "memKind")};
            });
    readOps("CUPTI_ACTIVITY_KIND_GRAPH_HOST_NODE_AND_HOST_LAUNCH", {},
            [](const Row& /*row*/, StringPool& /*names*/) { return Op{.kind = OpKind::Callback}; });
    read("CUPTI_ACTIVITY_KIND_GRAPH_TRACE", withColumnsOfWork({}), [this](const Row& row) {
      Records& records = recordsOf(row, "globalPid");
      const std::string name = "graph " + std::to_string(row.number("graphId"));
      records.ranges.push_back({.time = timeOf(row),
                                .kind = RangeKind::Graph,
                                .name = records.names.intern(name),
                                .stream = streamOfWork(row),
                                .correlation = row.number("correlationId")});
    });
  }

  void readCalls() {
    const Columns columns{"start", "end", "globalTid", "correlationId", "nameId", "returnValue"};
    read(kCalls, columns, [this](const Row& row) {
      const bool isFailedLaunch =
          row.number("returnValue") != 0 && describeFunction(stringIn(row, "nameId")).isLaunch();
      Records& records = recordsOf(row, "globalTid");
      records.calls.push_back(
          {.time = timeOf(row),
           .name = records.names.intern(withoutVersion(stringIn(row, "nameId"))),
           .thread = tidOf(row),
           .correlation = isFailedLaunch ? 0 : row.number("correlationId")});
    });
    read("CUPTI_ACTIVITY_KIND_OVERHEAD", columns, [this](const Row& row) {
      recordsOf(row, "globalTid")
          .overheads.push_back({timeOf(row), overheadKindNamed(stringIn(row, "nameId")),
                                row.number("correlationId")});
    });
  }

  /// `syncType` disagrees with the file's own table of its values, so the ids tell the kinds apart.
  void readEvents() {
    const Columns columns{"globalPid", "contextId",   "streamId",      "correlationId",
                          "eventId",   "eventSyncId", "greenContextId"};
    const auto useOf = [this](const Row& row, MarkKind kind) {
      const bool isJoined = isId(row, "eventSyncId") && row.number("eventSyncId") != 0;
      return activity::EventUse{
          kind, streamOf(row), row.number("eventId"),
          isJoined ? std::optional(row.number<std::uint64_t>("eventSyncId")) : std::nullopt,
          row.number("correlationId")};
    };
    read("CUPTI_ACTIVITY_KIND_CUDA_EVENT", columns, [&](const Row& row) {
      recordsOf(row, "globalPid").eventUses.push_back(useOf(row, MarkKind::Record));
    });
    read("CUPTI_ACTIVITY_KIND_SYNCHRONIZATION", columns, [&](const Row& row) {
      Records& records = recordsOf(row, "globalPid");
      const bool hasStream = isId(row, "streamId");
      const activity::EventUse use = useOf(row, hasStream ? MarkKind::Wait : MarkKind::HostWait);
      if (isId(row, "eventId")) {
        records.eventUses.push_back(use);
      } else {
        records.hostSyncs.push_back(
            {hasStream ? std::optional(use.stream) : std::nullopt, use.correlation});
      }
    });
  }

  void readRanges() {
    read(kRanges, {"start", "end", "eventType", "globalTid", "text", "textId", "jsonText"},
         [this](const Row& row) {
           constexpr std::uint32_t kMark = 34;
           constexpr std::uint32_t kPushAndPop = 59;
           constexpr std::uint32_t kStartAndEnd = 60;
           const std::uint32_t type = row.number("eventType");
           if (type != kMark && type != kPushAndPop && type != kStartAndEnd) {
             return;
           }
           const std::string_view name =
               row.text("text").empty() ? stringIn(row, "textId") : row.text("text");
           if (type == kMark && name.empty()) {  // It only carries a payload, such as a backtrace.
             return;
           }
           Records& records = recordsOf(row, "globalTid");
           nsight::addNcclRange(name, row.text("jsonText"), timeOf(row).start, tidOf(row), records);
           if (row.find("end") || type == kMark) {
             const Nanos start = timeOf(row).start;
             records.ranges.push_back({.time = {start, type == kMark ? start : timeOf(row).end},
                                       .name = records.names.intern(name),
                                       .thread = tidOf(row)});
           } else {
             records.rangeEdges.push_back({timeOf(row).start, activity::RangeEdge::Kind::Push,
                                           records.names.intern(name), tidOf(row)});
           }
         });
  }

  /// Null for a process that did nothing with CUDA.
  Records* findRecords(std::uint32_t pid) {
    const auto found = processes_.find(pid);
    return found == processes_.end() ? nullptr : &found->second.records;
  }

  void readStreams() {
    read("TARGET_INFO_CUDA_STREAM", {"processId", "contextId", "streamId", "flag", "priority"},
         [this](const Row& row) {
           using enum StreamKind;
           if (Records* records = findRecords(row.number("processId"))) {
             records->streams.push_back(
                 {{row.number("contextId"), row.number("streamId")},
                  entryOf(std::array{Unknown, Blocking, NonBlocking, Legacy}, row.find("flag")),
                  row.number<std::int32_t>("priority")});
           }
         });
    for (const auto& [place, green] : greenStreams_) {
      std::vector<activity::Stream>& streams = findRecords(place.first)->streams;
      const auto known = std::ranges::find(streams, place.second, &activity::Stream::key);
      (known != streams.end() ? *known : streams.emplace_back(activity::Stream{place.second}))
          .greenContext = green;
    }
  }

  void readContexts(std::string_view table, std::string_view legacyStream) {
    read(table,
         {"processId", "contextId", "deviceId", legacyStream, "isGreenContext",
          "numMultiprocessors"},
         [&](const Row& row) {
           if (Records* records = findRecords(row.number("processId"))) {
             const activity::Context context{
                 row.number("contextId"), row.number("deviceId"), row.number(legacyStream),
                 row.number("isGreenContext") != 0 ? row.number("numMultiprocessors") : 0};
             const auto known =
                 std::ranges::find(records->contexts, context.id, &activity::Context::id);
             if (known == records->contexts.end()) {
               records->contexts.push_back(context);
             } else {
               known->legacyStream = context.legacyStream;
               known->multiprocessors = context.multiprocessors;
             }
           }
         });
  }

  void readNames() {
    read("PROCESSES", {"globalPid", "name"}, [this](const Row& row) {
      if (const auto found = processes_.find(pidIn(row, "globalPid")); found != processes_.end()) {
        found->second.name = std::filesystem::path(row.text("name")).filename();
      }
    });
    read("ThreadNames", {"globalTid", "nameId"}, [this](const Row& row) {
      Records* const records = findRecords(pidIn(row, "globalTid"));
      if (records != nullptr && tidOf(row) != pidIn(row, "globalTid")) {
        records->threads.push_back(
            {.id = tidOf(row), .name = records->names.intern(stringIn(row, "nameId"))});
      }
    });
  }

  /// A GPU's id need not be its ordinal, and each process can have another ordinal for it.
  void readGpus() {
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> ordinals;  // By pid and id.
    read("TARGET_INFO_CUDA_DEVICE", {"pid", "gpuId", "cudaId"}, [&](const Row& row) {
      ordinals[{row.number("pid"), row.number("gpuId")}] = row.number("cudaId");
    });
    read("TARGET_INFO_GPU",
         {"id", "cuDevice", "name", "computeMajor", "computeMinor", "smCount", "maxWarpsPerSm",
          "threadsPerWarp", "maxBlocksPerSm", "maxRegistersPerSm", "maxShmemPerSm", "asyncEngines",
          "totalMemory", "maxShmemPerBlockOptin", "l2CacheSize"},
         [&](const Row& row) {
           for (auto& [pid, process] : processes_) {
             activity::Gpu gpu{deviceOf(row, process.records)};
             if (const auto own = ordinals.find({pid, row.number("id")}); own != ordinals.end()) {
               const std::uint64_t identity = row.number<std::uint64_t>("id") + 1;
               std::memcpy(gpu.identity.data(), &identity, sizeof identity);
               gpu.device.ordinal = own->second;
               process.records.gpus.insert(process.records.gpus.begin(), gpu);
             } else {
               process.records.gpus.push_back(gpu);
             }
           }
         });
  }

  static Device deviceOf(const Row& row, Records& records) {
    return {.name = records.names.intern(row.text("name")),
            .ordinal = row.number(isId(row, "cuDevice") ? "cuDevice" : "id"),
            .computeMajor = row.number("computeMajor"),
            .computeMinor = row.number("computeMinor"),
            .multiprocessors = row.number("smCount"),
            .threadsPerMultiprocessor = row.number("maxWarpsPerSm") * row.number("threadsPerWarp"),
            .blocksPerMultiprocessor = row.number("maxBlocksPerSm"),
            .registersPerMultiprocessor = row.number("maxRegistersPerSm"),
            .sharedMemoryPerMultiprocessor = row.number("maxShmemPerSm"),
            .copyEngines = row.number("asyncEngines"),
            .memory = row.number<Bytes>("totalMemory"),
            .sharedMemoryPerBlock =
                std::min(row.number("maxShmemPerBlockOptin"), row.number("maxShmemPerSm")),
            .l2Cache = row.number("l2CacheSize")};
  }

  Database& database_;
  ReadMonitor& monitor_;
  std::uint64_t rows_ = 0;
  std::uint64_t rowsRead_ = 0;
  nsight::Strings strings_;
  std::map<std::uint32_t, ProcessRecords> processes_;
  std::set<std::pair<std::uint32_t, std::uint32_t>> knownContexts_;
  /// By process and stream: the green context. Rows name its parent as the stream's own.
  std::map<std::pair<std::uint32_t, activity::StreamKey>, std::uint32_t> greenStreams_;
};

void refuseOtherMakers(const Database& database) {
  const auto& tables = database.tables();
  if (tables.contains("StringTable")) {
    throw FormatError(
        "it is from nvprof; convert it with 'nsys import', and then 'nsys export -t sqlite'");
  }
  if (std::ranges::any_of(tables,
                          [](const std::string& name) { return name.starts_with("rocpd_"); })) {
    throw FormatError("it is from rocprof; of ROCm, Streamscope reads only PyTorch's JSON");
  }
  if (!tables.contains(kStrings) && !tables.contains(kKernels) && !tables.contains(kCalls)) {
    throw FormatError("it is an SQLite database, but not an export of Nsight Systems");
  }
}

}  // namespace

Trace readNsight(const std::filesystem::path& path, ReadMonitor& monitor) {
  Database database(path);
  refuseOtherMakers(database);
  TraceInfo info{
      .source = SourceKind::Imported, .title = path.filename(), .producer = "Nsight Systems"};
  std::vector<ProcessRecords> processes = Reader(database, monitor).run(info);
  database.forEachRow("TARGET_INFO_SESSION_START_TIME", {"utcEpochNs"}, [&](const Row& row) {
    const auto start = row.number<Nanos>("utcEpochNs");
    info.recordedAt = formatUtc(start);
    for (ProcessRecords& process : processes) {
      process.clockOrigin = start;
    }
  });
  database.forEachRow("TARGET_INFO_SYSTEM_ENV", {"name", "value"}, [&](const Row& row) {
    if (row.text("name") == "Hostname") {
      for (ProcessRecords& process : processes) {
        process.host = row.text("value");
      }
    }
  });
  if (database.isDamaged()) {
    info.warn(WarningKind::DamagedFile,
              "only a part of the file could be read: it is cut short or damaged");
  }
  bool hasDropped = false;
  database.forEachRow("DIAGNOSTIC_EVENT", {"text"}, [&](const Row& row) {
    const std::string_view text = row.text("text");
    hasDropped = hasDropped || (contains(text, "CUPTI") && contains(text, "dropped"));
  });
  if (hasDropped) {
    info.warn(WarningKind::DroppedRecords,
              "Nsight Systems says that CUPTI dropped records, so the timeline has gaps");
  }
  if (database.sizeOf("CUPTI_ACTIVITY_KIND_GRAPH_TRACE") > 0) {
    info.warn(WarningKind::WholeGraphs,
              "graphs were traced without their nodes, so their work is not counted; 'nsys profile "
              "--cuda-graph-trace=node' traces their nodes");
  }
  return traceOfProgram(std::move(processes), std::move(info));
}

}  // namespace streamscope
