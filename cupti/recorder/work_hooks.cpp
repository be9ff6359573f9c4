#include <array>

#include <cupti.h>

#include "cupti/recorder/hook.h"
#include "cupti/recorder/timed_callback.h"

namespace streamscope::recorder {
namespace {

void addRows(const DriverCall& call, std::size_t rows) {
  if (rows > 1) {
    call.add({.rows = static_cast<std::uint32_t>(rows)});
  }
}

void copy2D(const DriverCall& call) {
  addRows(call, call.arguments<cuMemcpy2D_v2_params>().pCopy->Height);
}

void copy3D(const DriverCall& call) {
  const CUDA_MEMCPY3D& copy = *call.arguments<cuMemcpy3D_v2_params>().pCopy;
  addRows(call, copy.Height * copy.Depth);
}

void memset2D(const DriverCall& call) {
  addRows(call, call.arguments<cuMemsetD2D8_v2_params>().Height);
}

/// None for a stream that is being captured, in which nothing runs.
std::optional<activity::StreamKey> liveKeyOf(const DriverCall& call, CUstream stream) {
  const std::optional<activity::StreamKey> key = call.keyOf(stream);
  return key && Handles::instance().isCapturing(*key) ? std::nullopt : key;
}

#if CUPTI_API_VERSION >= 20  // CUDA 12.2
using SecondPrefetch = cuMemPrefetchAsync_v2_params;
#else
struct SecondPrefetch {
  CUdeviceptr pointer;
  std::size_t count;
  std::array<int, 2> location;
  unsigned flags;
  CUstream hStream;
};
#endif

template <class Arguments>
void prefetch(const DriverCall& call) {
  call.add({.stream = liveKeyOf(call, call.arguments<Arguments>().hStream)});
}

void useValue(const DriverCall& call) {
  call.add({.stream = liveKeyOf(call, call.arguments<CUstream>())});
}

/// One that is captured becomes a node, and is timed as the graph's.
template <class Arguments, auto Function>
void addCallback(const DriverCall& call) {
  auto& launch = call.arguments<Arguments>();
  if (const auto stream = call.recording.isOn() ? liveKeyOf(call, launch.hStream) : std::nullopt) {
    timeOnce(launch.*Function, launch.userData,
             {{.kind = OpKind::Callback}, *stream, call.call.correlationId});
  }
}

constexpr auto kLaunchHostFunction =
    addCallback<cuLaunchHostFunc_params, &cuLaunchHostFunc_params::fn>;

constexpr std::array kWorkHooks{
    Hook{"cuMemcpy2D_v2", copy2D},
    Hook{"cuMemcpy2DUnaligned_v2", copy2D},
    Hook{"cuMemcpy2DAsync_v2", copy2D},
    Hook{"cuMemcpy3D_v2", copy3D},
    Hook{"cuMemcpy3DAsync_v2", copy3D},
    Hook{"cuMemsetD2D8_v2", memset2D},
    Hook{"cuMemsetD2D8Async", memset2D},
    Hook{"cuMemPrefetchAsync", prefetch<cuMemPrefetchAsync_params>},
    Hook{"cuMemPrefetchAsync_v2", prefetch<SecondPrefetch>},
    Hook{"cuStreamWaitValue32", useValue},
    Hook{"cuStreamWaitValue32_v2", useValue},
    Hook{"cuStreamWaitValue64", useValue},
    Hook{"cuStreamWaitValue64_v2", useValue},
    Hook{"cuStreamWriteValue32", useValue},
    Hook{"cuStreamWriteValue32_v2", useValue},
    Hook{"cuStreamWriteValue64", useValue},
    Hook{"cuStreamWriteValue64_v2", useValue},
    Hook{"cuLaunchHostFunc", kLaunchHostFunction},
    Hook{"cuLaunchHostFunc_v2", kLaunchHostFunction},
    Hook{"cuStreamAddCallback",
         addCallback<cuStreamAddCallback_params, &cuStreamAddCallback_params::callback>},
};

}  // namespace

std::span<const Hook> workHooks() {
  return kWorkHooks;
}

}  // namespace streamscope::recorder
