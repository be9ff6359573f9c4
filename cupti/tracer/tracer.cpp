#include "cupti/tracer/tracer.h"

#include <algorithm>
#include <array>
#include <deque>
#include <mutex>
#include <utility>

#include <fmt/core.h>

#include "core/base/error.h"
#include "cupti/tracer/record_decoder.h"
#include "cupti/tracer/record_layout.h"

namespace streamscope {
namespace {

// KERNEL, unlike CONCURRENT_KERNEL, would make kernels take turns.
constexpr std::array kKinds{
    CUPTI_ACTIVITY_KIND_CONTEXT,           CUPTI_ACTIVITY_KIND_STREAM,
    CUPTI_ACTIVITY_KIND_RUNTIME,           CUPTI_ACTIVITY_KIND_EXTERNAL_CORRELATION,
    CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
    CUPTI_ACTIVITY_KIND_MEMCPY2,           CUPTI_ACTIVITY_KIND_MEMSET,
    CUPTI_ACTIVITY_KIND_CUDA_EVENT,        CUPTI_ACTIVITY_KIND_SYNCHRONIZATION,
    CUPTI_ACTIVITY_KIND_OVERHEAD};

constexpr std::size_t kBufferBytes = std::size_t{1} << 20;
constexpr std::size_t kRecordBytesPerCall = 320;
constexpr std::size_t kSpareBuffers = 4;

void check(CUptiResult result) {
  if (result == CUPTI_SUCCESS) {
    return;
  }
  const char* name = "an unknown error";
  cuptiGetResultString(result, &name);
  const bool taken = result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
  throw Error(Fault::Machine,
              fmt::format("CUPTI cannot trace this GPU ({}){}", name,
                          taken ? "; another profiler is attached to Streamscope" : ""));
}

/// Lends CUPTI its buffers and decodes them on their return. CUPTI asks for one in the middle of a
/// CUDA call, where allocating and touching memory would stall the very call being measured.
class Collector {
 public:
  /// CUPTI's callbacks carry no context, and may come while the process is exiting.
  static Collector& instance() {
    static auto* const kInstance = new Collector();
    return *kInstance;
  }

  void reserve(std::size_t buffers) {
    const std::scoped_lock lock(poolMutex_);
    while (buffers_.size() < buffers) {
      addBuffer();
    }
  }

  activity::Records take() {
    const std::scoped_lock lock(recordsMutex_);
    return std::exchange(records_, {.streams = records_.streams, .contexts = records_.contexts});
  }

  static void CUPTIAPI lend(std::uint8_t** buffer, std::size_t* size, std::size_t* mostRecords) {
    Collector& self = instance();
    const std::scoped_lock lock(self.poolMutex_);
    if (self.idle_.empty()) {
      self.addBuffer();
    }
    *buffer = self.idle_.back();
    *size = kBufferBytes;
    *mostRecords = 0;
    self.idle_.pop_back();
  }

  static void CUPTIAPI takeBack(CUcontext context, std::uint32_t stream, std::uint8_t* buffer,
                                std::size_t /*size*/, std::size_t used) {
    Collector& self = instance();
    std::size_t dropped = 0;  // Reading the count resets it.
    cuptiActivityGetNumDroppedRecords(context, stream, &dropped);
    {
      const std::scoped_lock lock(self.recordsMutex_);
      decodeBuffer({buffer, used}, self.records_);
      self.records_.dropped += dropped;
    }
    const std::scoped_lock lock(self.poolMutex_);
    self.idle_.push_back(buffer);
  }

 private:
  void addBuffer() { idle_.push_back(buffers_.emplace_back(kBufferBytes).data()); }

  std::mutex poolMutex_;  ///< Apart from the other, so that lending never waits for decoding.
  std::deque<std::vector<std::uint8_t>> buffers_;
  std::vector<std::uint8_t*> idle_;
  std::mutex recordsMutex_;
  activity::Records records_;
};

/// Records keep their layout through one major version of CUDA, and only grow.
void checkVersion() {
  const std::uint32_t found = Tracer::version();
  if (found < record_layout::kCompiledVersion) {
    throw Error(Fault::Machine,
                fmt::format("the CUPTI library (version {}) is older than the one that Streamscope "
                            "was built with ({}); rebuild, or mend LD_LIBRARY_PATH",
                            found, record_layout::kCompiledVersion));
  }
}

}  // namespace

Tracer::Tracer(std::size_t expectedCalls) {
  checkVersion();
  expect(expectedCalls);
  check(cuptiSetThreadIdType(CUPTI_ACTIVITY_THREAD_ID_TYPE_SYSTEM));
  check(cuptiActivityRegisterCallbacks(Collector::lend, Collector::takeBack));
  for (const CUpti_ActivityKind kind : kKinds) {
    check(cuptiActivityEnable(kind));
  }
}

void Tracer::expect(std::size_t calls) {
  constexpr std::size_t kMostReserved = 64;  // Full buffers come back long before these run out.
  Collector::instance().reserve(
      std::min(kSpareBuffers + calls * kRecordBytesPerCall / kBufferBytes, kMostReserved));
}

Tracer::~Tracer() {
  for (const CUpti_ActivityKind kind : kKinds) {
    cuptiActivityDisable(kind);
  }
  cuptiActivityDisable(CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER);
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): needs tracing to be on.
bool Tracer::tracePageFaults() {
  CUpti_ActivityUnifiedMemoryCounterConfig faults{
      .scope = CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_SCOPE_PROCESS_ALL_DEVICES,
      .kind = CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_GPU_PAGE_FAULT,
      .enable = 1};
  return cuptiActivityConfigureUnifiedMemoryCounter(&faults, 1) == CUPTI_SUCCESS &&
         cuptiActivityEnable(CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER) == CUPTI_SUCCESS;
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): needs tracing to be on.
activity::Records Tracer::collect() {
  check(cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED));
  return Collector::instance().take();
}

Nanos Tracer::now() {
  std::uint64_t time = 0;
  cuptiGetTimestamp(&time);
  return static_cast<Nanos>(time);
}

std::uint32_t Tracer::version() {
  std::uint32_t found = 0;
  check(cuptiGetVersion(&found));
  return found;
}

Tracer::Tag::Tag(std::uint64_t value) {
  cuptiActivityPushExternalCorrelationId(CUPTI_EXTERNAL_CORRELATION_KIND_CUSTOM0, value);
}

Tracer::Tag::~Tag() {
  std::uint64_t value = 0;
  cuptiActivityPopExternalCorrelationId(CUPTI_EXTERNAL_CORRELATION_KIND_CUSTOM0, &value);
}

}  // namespace streamscope
