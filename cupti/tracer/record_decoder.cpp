#include "cupti/tracer/record_decoder.h"

#include <bit>

#include <cupti_callbacks.h>

#include "core/2_rules/cuda_functions.h"
#include "cupti/tracer/cupti_library.h"
#include "cupti/tracer/record_layout.h"

namespace streamscope {
namespace {

using activity::Records;

TimeRange timeOf(const auto& record) {
  return {static_cast<Nanos>(record.start), static_cast<Nanos>(record.end)};
}

activity::StreamKey streamOf(const auto& record) {
  return {record.contextId, record.streamId};
}

template <class Record>
std::optional<std::uint64_t> syncIdOf(const Record& record) {
  if constexpr (requires { record.cudaEventSyncId; }) {
    if (cupti().version >= record_layout::kEventSyncIds) {
      return std::uint64_t{record.cudaEventSyncId};
    }
  }
  return std::nullopt;
}

Memory memoryOf(unsigned kind) {
  switch (kind) {
    case CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE:
      return Memory::Pageable;
    case CUPTI_ACTIVITY_MEMORY_KIND_PINNED:
      return Memory::Pinned;
    case CUPTI_ACTIVITY_MEMORY_KIND_DEVICE:
    case CUPTI_ACTIVITY_MEMORY_KIND_DEVICE_STATIC:
    case CUPTI_ACTIVITY_MEMORY_KIND_ARRAY:
      return Memory::Device;
    case CUPTI_ACTIVITY_MEMORY_KIND_MANAGED:
    case CUPTI_ACTIVITY_MEMORY_KIND_MANAGED_STATIC:
      return Memory::Managed;
    default:
      return Memory::Unknown;
  }
}

CopyDirection directionOf(unsigned kind) {
  switch (kind) {
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOD:
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOA:
      return CopyDirection::HostToDevice;
    case CUPTI_ACTIVITY_MEMCPY_KIND_DTOH:
    case CUPTI_ACTIVITY_MEMCPY_KIND_ATOH:
      return CopyDirection::DeviceToHost;
    case CUPTI_ACTIVITY_MEMCPY_KIND_DTOD:
    case CUPTI_ACTIVITY_MEMCPY_KIND_DTOA:
    case CUPTI_ACTIVITY_MEMCPY_KIND_ATOD:
    case CUPTI_ACTIVITY_MEMCPY_KIND_ATOA:
      return CopyDirection::DeviceToDevice;
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOH:
      return CopyDirection::HostToHost;
    case CUPTI_ACTIVITY_MEMCPY_KIND_PTOP:
      return CopyDirection::Peer;
    default:
      return CopyDirection::Unknown;
  }
}

ChannelKind channelKindOf(CUpti_ChannelType type) {
  if (type == CUPTI_CHANNEL_TYPE_COMPUTE) {
    return ChannelKind::Compute;
  }
  return type == CUPTI_CHANNEL_TYPE_ASYNC_MEMCPY ? ChannelKind::Copy : ChannelKind::Unknown;
}

OverheadKind overheadKindOf(CUpti_ActivityOverheadKind kind) {
  switch (kind) {
    case CUPTI_ACTIVITY_OVERHEAD_DRIVER_COMPILER:
      return OverheadKind::Compiler;
    case CUPTI_ACTIVITY_OVERHEAD_CUPTI_BUFFER_FLUSH:
    case CUPTI_ACTIVITY_OVERHEAD_CUPTI_INSTRUMENTATION:
    case CUPTI_ACTIVITY_OVERHEAD_CUPTI_RESOURCE:
      return OverheadKind::Tracer;
#if CUPTI_API_VERSION >= 22
    case CUPTI_ACTIVITY_OVERHEAD_RUNTIME_TRIGGERED_MODULE_LOADING:
    case CUPTI_ACTIVITY_OVERHEAD_LAZY_FUNCTION_LOADING:
      return OverheadKind::ModuleLoad;
    case CUPTI_ACTIVITY_OVERHEAD_COMMAND_BUFFER_FULL:
      return OverheadKind::LaunchQueueFull;
#endif
#if CUPTI_API_VERSION >= 26
    case CUPTI_ACTIVITY_OVERHEAD_ACTIVITY_BUFFER_REQUEST:
      return OverheadKind::Tracer;
#endif
    default:
      return OverheadKind::Other;
  }
}

void addWork(const auto& record, Op op, Records& records) {
  const TimeRange time = timeOf(record);
  op.start = time.start;
  op.end = time.end;
  op.channelKind = channelKindOf(record.channelType);
  op.channel = record.channelID;
  op.graphNode = record.graphId == 0 ? 0 : numberOfNode(record.graphNodeId);
  op.graphExec = record.graphId;
  // A copy within the GPU that has not run comes with a start and an end just above zero.
  constexpr Nanos kPlaceholder = 16;
  (time.start < kPlaceholder || time.end < time.start ? records.untimed : records.work)
      .push_back({op, streamOf(record), record.correlationId});
}

void addKernel(const record_layout::Kernel& kernel, Records& records) {
  const std::uint32_t blocks = activity::blocksIn(kernel.gridX, kernel.gridY, kernel.gridZ);
  const std::uint32_t together =
      kernel.launchType == CUPTI_ACTIVITY_LAUNCH_TYPE_COOPERATIVE_SINGLE_DEVICE
          ? blocks
          : activity::blocksIn(kernel.clusterX, kernel.clusterY, kernel.clusterZ);
  addWork(kernel,
          {.kind = OpKind::Kernel,
           .label = records.names.intern(kernel.name == nullptr ? "" : kernel.name),
           .blocks = blocks,
           .threads = static_cast<std::uint16_t>(kernel.blockX * kernel.blockY * kernel.blockZ),
           .registers = kernel.registersPerThread,
           .sharedMemory =
               static_cast<std::uint32_t>(kernel.staticSharedMemory + kernel.dynamicSharedMemory),
           .placedTogether = together > 1 ? together : 0},
          records);
}

void addCopy(const auto& copy, Records& records) {
  addWork(copy,
          {.kind = OpKind::Copy,
           .bytes = copy.bytes,
           .direction = directionOf(copy.copyKind),
           .from = memoryOf(copy.srcKind),
           .to = memoryOf(copy.dstKind)},
          records);
}

void addMemset(const record_layout::Memset& fill, Records& records) {
  addWork(fill, {.kind = OpKind::Memset, .bytes = fill.bytes, .to = memoryOf(fill.memoryKind)},
          records);
}

void addCall(const CUpti_ActivityAPI& call, Records& records) {
  const CUpti_CallbackDomain domain = call.kind == CUPTI_ACTIVITY_KIND_RUNTIME
                                          ? CUPTI_CB_DOMAIN_RUNTIME_API
                                          : CUPTI_CB_DOMAIN_DRIVER_API;
  const std::string_view name = withoutVersion(functionName(domain, call.cbid));
  records.calls.push_back({timeOf(call), records.names.intern(name.empty() ? "unknown call" : name),
                           call.processId, call.threadId, call.correlationId});
}

/// The record's times are those of the host's call, not of any stall, so they are not kept.
void addSynchronization(const record_layout::Synchronization& sync, Records& records) {
  const auto useEvent = [&](MarkKind kind) {
    records.eventUses.push_back(
        {kind, streamOf(sync), sync.cudaEventId, syncIdOf(sync), sync.correlationId});
  };
  switch (sync.type) {
    case CUPTI_ACTIVITY_SYNCHRONIZATION_TYPE_STREAM_WAIT_EVENT:
      useEvent(MarkKind::Wait);
      break;
    case CUPTI_ACTIVITY_SYNCHRONIZATION_TYPE_EVENT_SYNCHRONIZE:
      useEvent(MarkKind::HostWait);
      records.hostSyncs.push_back({std::nullopt, sync.correlationId});
      break;
    case CUPTI_ACTIVITY_SYNCHRONIZATION_TYPE_STREAM_SYNCHRONIZE:
      records.hostSyncs.push_back({streamOf(sync), sync.correlationId});
      break;
    default:
      records.hostSyncs.push_back({std::nullopt, sync.correlationId});
  }
}

void addEvent(const record_layout::Event& event, Records& records) {
  records.eventUses.push_back(
      {MarkKind::Record, streamOf(event), event.eventId, syncIdOf(event), event.correlationId});
}

void addStream(const CUpti_ActivityStream& stream, Records& records) {
  StreamKind kind = StreamKind::Unknown;
  const unsigned flag = stream.flag & CUPTI_ACTIVITY_STREAM_CREATE_MASK;
  if (flag == CUPTI_ACTIVITY_STREAM_CREATE_FLAG_DEFAULT) {
    kind = StreamKind::Blocking;
  } else if (flag == CUPTI_ACTIVITY_STREAM_CREATE_FLAG_NON_BLOCKING) {
    kind = StreamKind::NonBlocking;
  } else if (flag == CUPTI_ACTIVITY_STREAM_CREATE_FLAG_NULL) {
    kind = StreamKind::Legacy;
  }
  // Priorities are negative, but the record's field is unsigned.
  records.streams.push_back({streamOf(stream), kind, static_cast<std::int32_t>(stream.priority)});
}

template <class Record>
void addOverhead(const Record& overhead, Records& records) {
  activity::Overhead& added = records.overheads.emplace_back();
  added = {timeOf(overhead), overheadKindOf(overhead.overheadKind)};
  if constexpr (requires { overhead.correlationId; }) {
    added.correlation =
        cupti().version >= record_layout::kOverheadCalls ? overhead.correlationId : 0;
  }
}

template <class Record>
void addContext(const Record& context, Records& records) {
  activity::Context& added = records.contexts.emplace_back();
  added = {context.contextId, context.deviceId, context.nullStreamId};
  if constexpr (requires { context.numMultiprocessors; }) {
    if (cupti().version >= record_layout::kGreenContextSms && context.isGreenContext != 0) {
      added.multiprocessors = context.numMultiprocessors;
    }
  }
}

void addUnifiedMemory(const record_layout::UnifiedMemory& counter, Records& records) {
  const TimeRange time = timeOf(counter);
  const auto migrate = [&](CopyDirection direction, std::uint32_t device) {
    activity::addMigration({.start = time.start,
                            .end = time.end,
                            .kind = OpKind::Copy,
                            .bytes = counter.value,
                            .direction = direction,
                            .migration = activity::migrationFor(counter.flags)},
                           device, records);
  };
  switch (time.start <= time.end ? counter.counterKind
                                 : CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_UNKNOWN) {
    case CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_GPU_PAGE_FAULT:
      return records.pageFaults.push_back({time, counter.srcId});
    case CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_HTOD:
      return migrate(CopyDirection::HostToDevice, counter.dstId);
    case CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOH:
      return migrate(CopyDirection::DeviceToHost, counter.srcId);
    case CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOD:
      return migrate(CopyDirection::Peer, counter.dstId);
    default:
      return;
  }
}

void addGpu(const record_layout::Gpu& gpu, Records& records) {
  if (gpu.isCudaVisible == 0) {
    return;
  }
  const std::uint32_t keptForEachBlock = gpu.computeCapabilityMajor >= 8 ? 1024 : 0;
  activity::Gpu& added = records.gpus.emplace_back();
  added.device = {.name = records.names.intern(gpu.name == nullptr ? "" : gpu.name),
                  .ordinal = gpu.id,
                  .computeMajor = gpu.computeCapabilityMajor,
                  .computeMinor = gpu.computeCapabilityMinor,
                  .multiprocessors = gpu.numMultiprocessors,
                  .threadsPerMultiprocessor = gpu.maxWarpsPerMultiprocessor * gpu.numThreadsPerWarp,
                  .blocksPerMultiprocessor = gpu.maxBlocksPerMultiprocessor,
                  .registersPerMultiprocessor = gpu.maxRegistersPerMultiprocessor,
                  .sharedMemoryPerMultiprocessor = gpu.maxSharedMemoryPerMultiprocessor,
                  .copyEngines = gpu.numMemcpyEngines,
                  .memory = gpu.globalMemorySize,
                  .sharedMemoryPerBlock = gpu.maxSharedMemoryPerMultiprocessor - keptForEachBlock,
                  .l2Cache = gpu.l2CacheSize};
  added.identity = std::bit_cast<decltype(added.identity)>(
      gpu.isMigEnabled != 0 ? CUuuid(gpu.migUuid) : CUuuid(gpu.uuid));
}

template <class Record>
const Record& as(const CUpti_Activity& record) {
  return reinterpret_cast<const Record&>(record);
}

}  // namespace

void decodeRecord(const CUpti_Activity& record, Records& records) {
  switch (record.kind) {
    case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL:
      return addKernel(as<record_layout::Kernel>(record), records);
    case CUPTI_ACTIVITY_KIND_MEMCPY:
      return addCopy(as<record_layout::Copy>(record), records);
    case CUPTI_ACTIVITY_KIND_MEMCPY2:
      return addCopy(as<record_layout::PeerCopy>(record), records);
    case CUPTI_ACTIVITY_KIND_MEMSET:
      return addMemset(as<record_layout::Memset>(record), records);
    case CUPTI_ACTIVITY_KIND_RUNTIME:
    case CUPTI_ACTIVITY_KIND_DRIVER:
      return addCall(as<CUpti_ActivityAPI>(record), records);
    case CUPTI_ACTIVITY_KIND_CUDA_EVENT:
      return addEvent(as<record_layout::Event>(record), records);
    case CUPTI_ACTIVITY_KIND_SYNCHRONIZATION:
      return addSynchronization(as<record_layout::Synchronization>(record), records);
    case CUPTI_ACTIVITY_KIND_STREAM:
      return addStream(as<CUpti_ActivityStream>(record), records);
    case CUPTI_ACTIVITY_KIND_OVERHEAD:
      return addOverhead(as<record_layout::Overhead>(record), records);
    case CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER:
      return addUnifiedMemory(as<record_layout::UnifiedMemory>(record), records);
    case CUPTI_ACTIVITY_KIND_DEVICE:
      return addGpu(as<record_layout::Gpu>(record), records);
    case CUPTI_ACTIVITY_KIND_CONTEXT:
      return addContext(as<record_layout::Context>(record), records);
    case CUPTI_ACTIVITY_KIND_EXTERNAL_CORRELATION: {
      const auto& tag = as<CUpti_ActivityExternalCorrelation>(record);
      return records.tags.push_back({tag.correlationId, tag.externalId});
    }
    default:
      return;
  }
}

std::vector<CUpti_Activity*> recordsIn(std::span<std::uint8_t> buffer) {
  std::vector<CUpti_Activity*> records;
  CUpti_Activity* record = nullptr;
  while (cupti().cuptiActivityGetNextRecord(buffer.data(), buffer.size(), &record) ==
         CUPTI_SUCCESS) {
    records.push_back(record);
  }
  return records;
}

std::string_view functionName(CUpti_CallbackDomain domain, CUpti_CallbackId id) {
  const char* name = nullptr;
  return cupti().cuptiGetCallbackName(domain, id, &name) == CUPTI_SUCCESS && name != nullptr ? name
                                                                                             : "";
}

}  // namespace streamscope
