#include "cupti/recorder/cuda_tracing.h"

#include <algorithm>
#include <array>
#include <span>

#include "core/2_rules/cuda_functions.h"
#include "cupti/recorder/call_hooks.h"
#include "cupti/recorder/cupti_choice.h"
#include "cupti/tracer/collector.h"
#include "cupti/tracer/cupti_library.h"
#include "cupti/tracer/record_decoder.h"

namespace streamscope::recorder {
namespace {

constexpr Collector::Limits kLimits{
    .bufferBytes = std::size_t{256} << 10, .buffers = 1024, .waitingRecords = 1'000'000};
constexpr std::size_t kReadyBuffers = 8;
constexpr std::size_t kLargeBuffers = 3;
constexpr std::size_t kLargeBufferBytes = std::size_t{4} << 20;

// KERNEL, unlike CONCURRENT_KERNEL, would make kernels take turns.
constexpr std::array kWork{CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
                           CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET};
constexpr std::array kOfCalls{CUPTI_ACTIVITY_KIND_OVERHEAD, CUPTI_ACTIVITY_KIND_RUNTIME,
                              CUPTI_ACTIVITY_KIND_DRIVER};

void switchKinds(std::span<const CUpti_ActivityKind> kinds, bool on) {
  std::ranges::for_each(kinds, on ? cupti().cuptiActivityEnable : cupti().cuptiActivityDisable);
}

/// Functions are left out, rather than the others put in, which has no effect once CUDA is running.
void leaveOutNoise(CUpti_CallbackDomain domain, Cupti::SwitchCall switchCall) {
  for (CUpti_CallbackId id = 1; switchCall != nullptr && id < kMostFunctions; ++id) {
    if (describeFunction(functionName(domain, id)).tells == Tells::Noise) {
      switchCall(id, 0);
    }
  }
}

}  // namespace

std::string startTracing(bool gpuOnly) {
  if (!chooseCupti()) {
    return "no work was recorded, as CUPTI (" CUPTI_NAME ") is not installed";
  }
  // CUPTI's own ids for threads are those of pthreads, which the next thread takes over at once.
  CUptiResult result = cupti().cuptiSetThreadIdType(CUPTI_ACTIVITY_THREAD_ID_TYPE_SYSTEM);
  result = result == CUPTI_SUCCESS && !gpuOnly ? hookCalls() : result;
  result = result == CUPTI_SUCCESS ? Collector::instance().start(kLimits) : result;
  for (const CUpti_ActivityKind kind :
       {CUPTI_ACTIVITY_KIND_DEVICE, CUPTI_ACTIVITY_KIND_CONTEXT, CUPTI_ACTIVITY_KIND_STREAM}) {
    result = result == CUPTI_SUCCESS ? cupti().cuptiActivityEnable(kind) : result;
  }
  if (result == CUPTI_SUCCESS) {
    Collector::instance().reserve(kReadyBuffers);
    Collector::instance().reserveLarge(kLargeBuffers, kLargeBufferBytes);
    return {};
  }
  const char* name = "an unknown error";
  cupti().cuptiGetResultString(result, &name);
  return result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED
             ? kOtherProfiler
             : std::string("CUPTI cannot trace this GPU (") + name + ")";
}

void switchCalls(bool on) {
  switchKinds(kOfCalls, on);
  if (on) {
    leaveOutNoise(CUPTI_CB_DOMAIN_RUNTIME_API, cupti().switchRuntimeCall);
    leaveOutNoise(CUPTI_CB_DOMAIN_DRIVER_API, cupti().switchDriverCall);
  }
}

void switchWork(bool on) {
  switchKinds(kWork, on);
}

void traceMigrations() {
  std::array<CUpti_ActivityUnifiedMemoryCounterConfig, 3> counters{};
  auto* counter = counters.begin();
  for (const auto kind : {CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_HTOD,
                          CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOH,
                          CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOD}) {
    *counter++ = {.scope = CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_SCOPE_PROCESS_ALL_DEVICES,
                  .kind = kind,
                  .enable = 1};
  }
  if (cupti().cuptiActivityConfigureUnifiedMemoryCounter(counters.data(), counters.size()) ==
      CUPTI_SUCCESS) {
    cupti().cuptiActivityEnable(CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER);
  }
}

}  // namespace streamscope::recorder
