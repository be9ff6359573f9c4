// Stands in for the CUPTI whose headers it is compiled with, and needs no GPU. Its records are laid
// out as that version's are, with rubbish wherever it sets nothing. Its clock counts from the
// machine's start, as on WSL. KERNEL and the like name that version's latest structs.
//
// It makes up one kernel as tracing begins, unless the program makes its own calls through the
// functions of fake_cuda.h.

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstring>
#include <mutex>
#include <string>
#include <vector>

#include <cupti_activity.h>
#include <cupti_version.h>
#include <dlfcn.h>
#include <unistd.h>

#include "fake_cuda.h"

namespace {

constexpr CUpti_CallbackId kLaunch = 211;
constexpr CUpti_CallbackId kQuestion = 17;

/// By their callback ids.
constexpr std::array kDriverFunctions{"", "cuLaunchKernel", "cuCtxSynchronize", "cuProfilerStart",
                                      "cuProfilerStop"};

CUpti_CallbackFunc subscriber;
std::array<std::atomic<bool>, kDriverFunctions.size()> isHooked;
std::atomic<bool> isDriven = false;
std::atomic<bool> recordsCalls = false;
std::atomic<bool> recordsWork = false;
std::mutex mutex;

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
  const std::scoped_lock lock(mutex);
  records.append(reinterpret_cast<const char*>(&record), sizeof record);
  ends.push_back(records.size());
}

void addCall(CUpti_CallbackId function, std::uint32_t correlation, std::uint64_t start) {
  add<CUpti_ActivityAPI>(isDriven ? CUPTI_ACTIVITY_KIND_DRIVER : CUPTI_ACTIVITY_KIND_RUNTIME,
                         [&](auto& call) {
                           call.cbid = function;
                           call.start = start;
                           call.end = start + 5000;
                           call.threadId = ::gettid();
                           call.correlationId = correlation;
                         });
}

void addGpu() {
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
}

void addKernel(std::uint32_t correlation, std::uint64_t start, std::uint64_t duration) {
  add<KERNEL>(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, [&](auto& kernel) {
    kernel.name = "saxpy";
    kernel.start = start;
    kernel.end = start + duration;
    kernel.contextId = 1;
    kernel.streamId = 7;
    kernel.correlationId = correlation;
    kernel.graphId = 0;
    kernel.gridX = 6;
    kernel.gridY = kernel.gridZ = 1;
  });
}

void runKernel() {
  const std::uint64_t start = now();
  addGpu();
  addCall(kQuestion, 1, start);
  addCall(kLaunch, 2, start + 6000);
  addKernel(2, start + 20'000, 500'000);
  ::usleep(1000);
}

}  // namespace

void fakeInit() {
  isDriven = true;
  addGpu();
  void* const recorder = ::dlopen(std::getenv("CUDA_INJECTION64_PATH"), RTLD_NOW);
  reinterpret_cast<int (*)()>(::dlsym(recorder, "InitializeInjection"))();
}

void fakeCall(const char* function) {
  static std::atomic<std::uint32_t> lastCorrelation = 0;
  const auto id = static_cast<CUpti_CallbackId>(
      std::ranges::find(kDriverFunctions, std::string_view(function)) - kDriverFunctions.begin());
  std::uint64_t scratch = 0;
  CUpti_CallbackData call{.functionName = kDriverFunctions.at(id),
                          .correlationData = &scratch,
                          .correlationId = ++lastCorrelation};
  const std::uint64_t start = now();
  for (const CUpti_ApiCallbackSite site : {CUPTI_API_ENTER, CUPTI_API_EXIT}) {
    call.callbackSite = site;
    if (isHooked.at(id)) {
      subscriber(nullptr, CUPTI_CB_DOMAIN_DRIVER_API, id, &call);
    }
  }
  if (recordsCalls) {
    addCall(id, call.correlationId, start);
  }
  if (recordsWork && id == 1) {
    addKernel(call.correlationId, start + 6000, 2000);
  }
  while (now() < start + 10'000) {
  }
}

#define DO_NOTHING(name, ...)     \
  CUptiResult name(__VA_ARGS__) { \
    return CUPTI_SUCCESS;         \
  }

// NOLINTBEGIN(readability-named-parameter)
DO_NOTHING(cuptiActivityGetNumDroppedRecords, CUcontext, uint32_t, size_t*)
DO_NOTHING(cuptiActivitySetAttribute, CUpti_ActivityAttribute, size_t*, void*)
DO_NOTHING(cuptiSetThreadIdType, CUpti_ActivityThreadIdType)
// NOLINTEND(readability-named-parameter)

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle* /*subscriber*/, CUpti_CallbackFunc callback,
                           void* /*userdata*/) {
  subscriber = callback;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableCallback(uint32_t enable, CUpti_SubscriberHandle /*subscriber*/,
                                CUpti_CallbackDomain domain, CUpti_CallbackId cbid) {
  if (domain == CUPTI_CB_DOMAIN_DRIVER_API) {
    isHooked.at(cbid) = enable != 0;
  }
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetVersion(uint32_t* version) {
  *version = CUPTI_API_VERSION;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetTimestamp(uint64_t* timestamp) {
  *timestamp = now();
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain domain, uint32_t cbid, const char** name) {
  if (domain == CUPTI_CB_DOMAIN_DRIVER_API && cbid < kDriverFunctions.size()) {
    *name = kDriverFunctions.at(cbid);
    return CUPTI_SUCCESS;
  }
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
  recordsCalls = recordsCalls || kind == CUPTI_ACTIVITY_KIND_DRIVER;
  recordsWork = recordsWork || kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL;
  if (kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL && !isDriven) {
    runKernel();
  }
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityDisable(CUpti_ActivityKind kind) {
  recordsCalls = recordsCalls && kind != CUPTI_ACTIVITY_KIND_DRIVER;
  recordsWork = recordsWork && kind != CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityFlushAll(uint32_t flag) {
  const std::scoped_lock lock(mutex);
  while ((flag != 0 || isDriven) && !ends.empty()) {
    std::uint8_t* buffer = nullptr;
    std::size_t size = 0;
    std::size_t mostRecords = 0;
    request(&buffer, &size, &mostRecords);
    const std::size_t used = std::ranges::upper_bound(ends, size)[-1];
    std::copy_n(records.begin(), used, buffer);
    complete(nullptr, 0, buffer, size, used);
    records.erase(0, used);
    std::erase_if(ends, [&](std::size_t end) { return end <= used; });
    std::ranges::for_each(ends, [&](std::size_t& end) { end -= used; });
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
