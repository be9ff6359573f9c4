// Stands in for the CUPTI whose headers it is compiled with, and needs no GPU. Its records are laid
// out as that version's are, with rubbish wherever it sets nothing. Its clock counts from the
// machine's start, as on WSL. KERNEL and the like name that version's latest structs.

#include <algorithm>
#include <chrono>
#include <cstring>
#include <string>
#include <vector>

#include <cupti_activity.h>
#include <cupti_version.h>
#include <unistd.h>

namespace {

constexpr CUpti_CallbackId kLaunch = 211;
constexpr CUpti_CallbackId kQuestion = 17;

CUpti_BuffersCallbackRequestFunc request;
CUpti_BuffersCallbackCompleteFunc complete;
/// Never destroyed, as the recorder flushes at exit.
std::string& records = *new std::string();
std::vector<std::size_t>& ends = *new std::vector<std::size_t>();

std::uint64_t now() {
  return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::nanoseconds(1);
}

template <class Record, class Fill>
void add(CUpti_ActivityKind kind, const Fill& fill) {
  Record record;
  std::memset(&record, 0x5A, sizeof record);
  record.kind = kind;
  fill(record);
  records.append(reinterpret_cast<const char*>(&record), sizeof record);
  ends.push_back(records.size());
}

void addCall(CUpti_CallbackId function, std::uint32_t correlation, std::uint64_t start) {
  add<CUpti_ActivityAPI>(CUPTI_ACTIVITY_KIND_RUNTIME, [&](auto& call) {
    call.cbid = function;
    call.start = start;
    call.end = start + 5000;
    call.threadId = ::gettid();
    call.correlationId = correlation;
  });
}

void runKernel() {
  const std::uint64_t start = now();
  add<DEVICE>(CUPTI_ACTIVITY_KIND_DEVICE, [](auto& gpu) {
    gpu.id = 0;
    gpu.name = "Made-up GPU";
    gpu.numMultiprocessors = 12;
  });
  add<CONTEXT>(CUPTI_ACTIVITY_KIND_CONTEXT, [](auto& context) {
    context.contextId = 1;
    context.deviceId = 0;
    context.nullStreamId = 7;
    if constexpr (requires { context.isGreenContext; }) {
      context.isGreenContext = 0;
    }
  });
  addCall(kQuestion, 1, start);
  addCall(kLaunch, 2, start + 6000);
  add<KERNEL>(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, [&](auto& kernel) {
    kernel.name = "saxpy";
    kernel.start = start + 20'000;
    kernel.end = start + 520'000;
    kernel.contextId = 1;
    kernel.streamId = 7;
    kernel.correlationId = 2;
    kernel.graphId = 0;
    kernel.gridX = 6;
    kernel.gridY = kernel.gridZ = 1;
  });
  ::usleep(1000);
}

}  // namespace

#define DO_NOTHING(name, ...)     \
  CUptiResult name(__VA_ARGS__) { \
    return CUPTI_SUCCESS;         \
  }

// NOLINTBEGIN(readability-named-parameter)
DO_NOTHING(cuptiActivityDisable, CUpti_ActivityKind)
DO_NOTHING(cuptiActivityGetNumDroppedRecords, CUcontext, uint32_t, size_t*)
DO_NOTHING(cuptiActivitySetAttribute, CUpti_ActivityAttribute, size_t*, void*)
DO_NOTHING(cuptiEnableCallback, uint32_t, CUpti_SubscriberHandle, CUpti_CallbackDomain,
           CUpti_CallbackId)
DO_NOTHING(cuptiSetThreadIdType, CUpti_ActivityThreadIdType)
DO_NOTHING(cuptiSubscribe, CUpti_SubscriberHandle*, CUpti_CallbackFunc, void*)
// NOLINTEND(readability-named-parameter)

CUptiResult cuptiGetVersion(uint32_t* version) {
  *version = CUPTI_API_VERSION;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetTimestamp(uint64_t* timestamp) {
  *timestamp = now();
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain domain, uint32_t cbid, const char** name) {
  *name = cbid == kLaunch ? "cudaLaunchKernel_v7000" : "cudaGetDevice_v3020";
  return domain == CUPTI_CB_DOMAIN_RUNTIME_API && (cbid == kLaunch || cbid == kQuestion)
             ? CUPTI_SUCCESS
             : CUPTI_ERROR_INVALID_PARAMETER;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc funcBufferRequested,
                                           CUpti_BuffersCallbackCompleteFunc funcBufferCompleted) {
  request = funcBufferRequested;
  complete = funcBufferCompleted;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) {
  if (kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
    runKernel();
  }
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityFlushAll(uint32_t flag) {
  if (flag != 0) {
    std::uint8_t* buffer = nullptr;
    std::size_t size = 0;
    std::size_t mostRecords = 0;
    request(&buffer, &size, &mostRecords);
    std::ranges::copy(records, buffer);
    complete(nullptr, 0, buffer, size, records.size());
  }
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(uint8_t* buffer, size_t validBufferSizeBytes,
                                       CUpti_Activity** record) {
  const auto* const last = reinterpret_cast<const uint8_t*>(*record);
  const std::size_t next =
      last == nullptr
          ? 0
          : *std::upper_bound(ends.begin(), ends.end(), static_cast<std::size_t>(last - buffer));
  *record = reinterpret_cast<CUpti_Activity*>(buffer + next);
  return next < validBufferSizeBytes ? CUPTI_SUCCESS : CUPTI_ERROR_MAX_LIMIT_REACHED;
}
