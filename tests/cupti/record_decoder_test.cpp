#include "cupti/tracer/record_decoder.h"

#include <cstring>

#include <cupti_runtime_cbid.h>
#include <gmock/gmock.h>

#include "cupti/tracer/cupti_library.h"
#include "cupti/tracer/record_layout.h"

namespace streamscope::test {
namespace {

/// Lays records out as CUPTI does, for CUPTI's own iterator to walk.
template <class... Record>
activity::Records decoded(const Record&... records) {
  std::vector<std::uint8_t> buffer;
  const auto append = [&](const auto& record) {
    buffer.resize(buffer.size() + sizeof record);
    std::memcpy(&buffer[buffer.size() - sizeof record], &record, sizeof record);
  };
  (append(records), ...);
  activity::Records result;
  for (const CUpti_Activity* record : recordsIn(buffer)) {
    decodeRecord(*record, result);
  }
  return result;
}

template <class Record>
Record recordOf(CUpti_ActivityKind kind) {
  Record record{};
  record.kind = kind;
  record.correlationId = 42;
  if constexpr (requires { record.start; }) {
    record.start = 1000;
    record.end = 3000;
  }
  if constexpr (requires { record.streamId; }) {
    record.contextId = 1;
    record.streamId = 13;
  }
  return record;
}

TEST(RecordDecoder, ReadsKernelsCopiesAndMemsetsFromOneBuffer) {
  std::string name = "saxpy";
  auto kernel = recordOf<record_layout::Kernel>(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
  kernel.name = name.c_str();
  kernel.gridX = 4;
  kernel.gridY = kernel.blockY = 2;
  kernel.gridZ = kernel.blockZ = 1;
  kernel.blockX = 64;
  kernel.staticSharedMemory = 16;
  kernel.dynamicSharedMemory = 1024;
  kernel.channelID = 5;
  kernel.channelType = CUPTI_CHANNEL_TYPE_COMPUTE;
  auto copy = recordOf<record_layout::Copy>(CUPTI_ACTIVITY_KIND_MEMCPY);
  copy.bytes = Bytes{5} << 32;
  copy.copyKind = CUPTI_ACTIVITY_MEMCPY_KIND_DTOH;
  copy.srcKind = CUPTI_ACTIVITY_MEMORY_KIND_DEVICE;
  copy.dstKind = CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE;
  copy.channelType = CUPTI_CHANNEL_TYPE_ASYNC_MEMCPY;
  auto fill = recordOf<record_layout::Memset>(CUPTI_ACTIVITY_KIND_MEMSET);
  fill.memoryKind = CUPTI_ACTIVITY_MEMORY_KIND_MANAGED;

  const activity::Records records = decoded(kernel, copy, fill);
  name = "gone!";
  ASSERT_EQ(records.work.size(), 3);
  const Op& first = records.work[0].op;
  EXPECT_EQ(records.names[first.label], "saxpy");
  EXPECT_EQ((TimeRange{first.start, first.end}), (TimeRange{1000, 3000}));
  EXPECT_EQ(first.blocks, 8);
  EXPECT_EQ(first.threads, 128);
  EXPECT_EQ(first.sharedMemory, 1040);
  EXPECT_EQ(first.channel, 5);
  EXPECT_EQ(records.work[0].stream, (activity::StreamKey{1, 13}));
  EXPECT_EQ(records.work[0].correlation, 42);
  const Op& second = records.work[1].op;
  EXPECT_EQ(second.bytes, Bytes{5} << 32);
  EXPECT_EQ(second.direction, CopyDirection::DeviceToHost);
  EXPECT_EQ(second.to, Memory::Pageable);
  EXPECT_EQ(second.channelKind, ChannelKind::Copy);
  EXPECT_EQ(records.work[2].op.kind, OpKind::Memset);
  EXPECT_EQ(records.work[2].op.to, Memory::Managed);
}

TEST(RecordDecoder, CountsWorkThatCameWithoutTimes) {
  auto kernel = recordOf<record_layout::Kernel>(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
  kernel.start = kernel.end = 0;
  const activity::Records records = decoded(kernel);
  EXPECT_TRUE(records.work.empty());
  EXPECT_EQ(records.untimed.size(), 1);
  kernel.start = 1;
  kernel.end = 2;
  EXPECT_EQ(decoded(kernel).untimed.size(), 1);
}

TEST(RecordDecoder, NamesCallsWithoutTheirSuffixes) {
  auto call = recordOf<CUpti_ActivityAPI>(CUPTI_ACTIVITY_KIND_RUNTIME);
  call.cbid = CUPTI_RUNTIME_TRACE_CBID_cudaMemcpyAsync_ptsz_v7000;
  auto tag = recordOf<CUpti_ActivityExternalCorrelation>(CUPTI_ACTIVITY_KIND_EXTERNAL_CORRELATION);
  tag.externalId = 7;
  const activity::Records records = decoded(tag, call);
  EXPECT_EQ(records.names[records.calls.at(0).name], "cudaMemcpyAsync");
  EXPECT_EQ(records.tags.at(0).value, 7);
}

TEST(RecordDecoder, TellsAStreamsWaitFromTheHosts) {
  auto event = recordOf<record_layout::Event>(CUPTI_ACTIVITY_KIND_CUDA_EVENT);
  event.eventId = 9;
  auto wait = recordOf<record_layout::Synchronization>(CUPTI_ACTIVITY_KIND_SYNCHRONIZATION);
  wait.cudaEventId = 9;
  auto sync = wait;
  wait.type = CUPTI_ACTIVITY_SYNCHRONIZATION_TYPE_STREAM_WAIT_EVENT;
  sync.type = CUPTI_ACTIVITY_SYNCHRONIZATION_TYPE_STREAM_SYNCHRONIZE;

  const activity::Records records = decoded(event, wait, sync);
  ASSERT_EQ(records.eventUses.size(), 2);
  EXPECT_EQ(records.eventUses[0].kind, MarkKind::Record);
  EXPECT_EQ(records.eventUses[1].kind, MarkKind::Wait);
  EXPECT_EQ(records.eventUses[1].event, 9);
  ASSERT_EQ(records.hostSyncs.size(), 1);
  EXPECT_EQ(records.hostSyncs[0].stream, (activity::StreamKey{1, 13}));
}

TEST(RecordDecoder, ReadsAStreamsUnsignedPriorityAsNegative) {
  auto stream = recordOf<CUpti_ActivityStream>(CUPTI_ACTIVITY_KIND_STREAM);
  stream.flag = CUPTI_ACTIVITY_STREAM_CREATE_FLAG_NON_BLOCKING;
  stream.priority = 0xFFFFFFFB;
  const activity::Records records = decoded(stream);
  EXPECT_EQ(records.streams.at(0).priority, -5);
  EXPECT_EQ(records.streams.at(0).kind, StreamKind::NonBlocking);
}

TEST(RecordDecoder, ReadsNothingThatAnOlderRecordLacks) {
  const auto wait = [] {
    auto record = recordOf<record_layout::Synchronization>(CUPTI_ACTIVITY_KIND_SYNCHRONIZATION);
    record.type = CUPTI_ACTIVITY_SYNCHRONIZATION_TYPE_STREAM_WAIT_EVENT;
    return decoded(record).eventUses.at(0);
  };
  cupti().version = 22;
  EXPECT_EQ(wait().syncId, std::nullopt);
  cuptiGetVersion(&cupti().version);
  EXPECT_EQ(wait().syncId.has_value(),
            record_layout::kCompiledVersion >= record_layout::kEventSyncIds);
}

TEST(RecordDecoder, ReadsOverheads) {
  record_layout::Overhead overhead{};
  overhead.kind = CUPTI_ACTIVITY_KIND_OVERHEAD;
  overhead.overheadKind = CUPTI_ACTIVITY_OVERHEAD_DRIVER_COMPILER;
  overhead.end = 8;
  const activity::Records records = decoded(overhead);
  EXPECT_EQ(records.overheads.at(0).kind, OverheadKind::Compiler);
  EXPECT_EQ(records.overheads.at(0).time.end, 8);
}

TEST(RecordDecoder, ReadsOnlyAGpusPageFaultsAmongTheCountersOfManagedMemory) {
  record_layout::UnifiedMemory faults{};
  faults.kind = CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER;
  faults.counterKind = CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_GPU_PAGE_FAULT;
  faults.start = 1000;
  faults.end = 3000;
  faults.srcId = 2;
  auto transfer = faults;
  transfer.counterKind = CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_HTOD;
  auto unfinished = faults;
  unfinished.end = 0;

  const activity::Records records = decoded(transfer, unfinished, faults);
  ASSERT_EQ(records.pageFaults.size(), 1);
  EXPECT_EQ(records.pageFaults[0].time, (TimeRange{1000, 3000}));
  EXPECT_EQ(records.pageFaults[0].device, 2);
}

}  // namespace
}  // namespace streamscope::test
