#include "cupti/recorder/cuda_tracing.h"

#include <algorithm>
#include <array>
#include <span>

#include <cupti_driver_cbid.h>
#include <cupti_runtime_cbid.h>

#include "core/base/text.h"
#include "cupti/recorder/call_hooks.h"
#include "cupti/tracer/collector.h"
#include "cupti/tracer/record_decoder.h"
#include "cupti/tracer/record_layout.h"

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
  std::ranges::for_each(kinds, on ? cuptiActivityEnable : cuptiActivityDisable);
}

#if CUPTI_API_VERSION >= 24  // CUDA 12.6
/// Frameworks make several of these for each launch, and none issues or waits for anything.
bool onlyAsks(std::string_view name) {
  constexpr auto kParts =
      makeNames("Get", "Peek", "IsCapturing", "Occupancy", "CtxSetCurrent", "CtxPushCurrent",
                "CtxPopCurrent", "CallConfiguration", "ExchangeStreamCaptureMode", "SetAttribute");
  return std::ranges::any_of(kParts, [&](std::string_view part) { return contains(name, part); });
}

/// Functions are left out, rather than the others put in, which has no effect once CUDA is running.
void leaveOutQuestions() {
  for (CUpti_CallbackId id = 1; id < CUPTI_RUNTIME_TRACE_CBID_SIZE; ++id) {
    if (onlyAsks(functionName(CUPTI_CB_DOMAIN_RUNTIME_API, id))) {
      cuptiActivityEnableRuntimeApi(id, 0);
    }
  }
  for (CUpti_CallbackId id = 1; id < CUPTI_DRIVER_TRACE_CBID_SIZE; ++id) {
    if (onlyAsks(functionName(CUPTI_CB_DOMAIN_DRIVER_API, id))) {
      cuptiActivityEnableDriverApi(id, 0);
    }
  }
}
#else
void leaveOutQuestions() {}
#endif

}  // namespace

std::uint32_t cuptiVersion() {
  std::uint32_t version = 0;
  cuptiGetVersion(&version);
  return version;
}

// Threads keep CUPTI's own ids: asking for the system's costs each launch a system call.
std::string startTracing(bool gpuOnly) {
  // The program may have brought its own. Records keep their layout through a major version.
  if (record_layout::majorOf(cuptiVersion()) !=
      record_layout::majorOf(record_layout::kCompiledVersion)) {
    return "the program has loaded a CUPTI of another major version than Streamscope's";
  }
  CUptiResult result = gpuOnly ? CUPTI_SUCCESS : hookCalls();
  result = result == CUPTI_SUCCESS ? Collector::instance().start(kLimits) : result;
  for (const CUpti_ActivityKind kind :
       {CUPTI_ACTIVITY_KIND_DEVICE, CUPTI_ACTIVITY_KIND_CONTEXT, CUPTI_ACTIVITY_KIND_STREAM}) {
    result = result == CUPTI_SUCCESS ? cuptiActivityEnable(kind) : result;
  }
  if (result == CUPTI_SUCCESS) {
    Collector::instance().reserve(kReadyBuffers);
    Collector::instance().reserveLarge(kLargeBuffers, kLargeBufferBytes);
    return {};
  }
  const char* name = "an unknown error";
  cuptiGetResultString(result, &name);
  return result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED
             ? kOtherProfiler
             : std::string("CUPTI cannot trace this GPU (") + name + ")";
}

void switchCalls(bool on) {
  switchKinds(kOfCalls, on);
  if (on) {
    leaveOutQuestions();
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
  if (cuptiActivityConfigureUnifiedMemoryCounter(counters.data(), counters.size()) ==
      CUPTI_SUCCESS) {
    cuptiActivityEnable(CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER);
  }
}

}  // namespace streamscope::recorder
