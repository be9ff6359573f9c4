#include <algorithm>
#include <array>
#include <thread>

#include "core/2_rules/host_blocking.h"
#include "cupti/guest/stacks/native.h"
#include "cupti/watcher/call.h"

namespace streamscope::watcher {
namespace {

void applyHostWait(Call& call, const races::WorkPtr& work) {
  static const bool kLaunchesBlock = environmentVariable("CUDA_LAUNCH_BLOCKING") == "1";
  const Op& op = call.transfer.op;
  const HostWait wait = hostWaitOf(call.function, {op.direction, op.from, op.to, kLaunchesBlock},
                                   Certainty::Guaranteed);
  if (wait != HostWait::None) {
    call.watcher.order.hostWaitsFor(wait == HostWait::Completion ? std::vector{work}
                                                                 : call.awaited);
  }
}

void plan(Call& call, KernelWatch::Plan plan) {
  call.plans.each.push_back(std::move(plan));
  const std::unique_lock held = call.watcher.lock();
  call.stream->context->kernels.prepare(call.plans);
}

template <class Arguments>
void beforeKernel(Call& call, const Arguments& arguments, const auto& shape, void** extra) {
  if (!call.enterWork(shape.hStream)) {
    return;
  }
  Launch& launch = call.launch;
  launch.kernel = call.watcher.code.kernelFor(arguments.f, call.stream->context->handle);
  launch.grid = {shape.gridDimX,  shape.gridDimY,  shape.gridDimZ,      shape.blockDimX,
                 shape.blockDimY, shape.blockDimZ, shape.sharedMemBytes};
  launch.words = launch.kernel->wordsOf(arguments.kernelParams, extra);
  plan(call, {&launch});
}

void beforeLaunch(Call& call) {
  const auto& arguments = call.arguments<cuLaunchKernel_params>();
  beforeKernel(call, arguments, arguments, arguments.extra);
}

void beforeCooperativeLaunch(Call& call) {
  const auto& arguments = call.arguments<cuLaunchCooperativeKernel_params>();
  beforeKernel(call, arguments, arguments, nullptr);
}

void beforeLaunchWithAttributes(Call& call) {
  const auto& arguments = call.arguments<cuLaunchKernelEx_params>();
  if (arguments.config == nullptr) {
    return;
  }
  for (const CUlaunchAttribute& attribute :
       std::span(arguments.config->attrs, arguments.config->numAttrs)) {
    call.launch.isDependent |=
        attribute.id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION &&
        attribute.value.programmaticStreamSerializationAllowed != 0;
  }
  beforeKernel(call, arguments, *arguments.config, arguments.extra);
}

/// Such a launch records the event itself.
void recordEventsOf(Call& call, const races::WorkPtr& work) {
  const CUlaunchConfig& config = *call.arguments<cuLaunchKernelEx_params>().config;
  for (const CUlaunchAttribute& attribute : std::span(config.attrs, config.numAttrs)) {
    if (attribute.id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT) {
      call.watcher.events[attribute.value.programmaticEvent.event].covered = {work};
    } else if (attribute.id == CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT) {
      call.watcher.events[attribute.value.launchCompletionEvent.event].covered = {work};
    }
  }
}

template <bool HasAttributes>
void afterKernel(Call& call) {
  if (call.stream) {
    KernelWatch& kernels = call.stream->context->kernels;
    kernels.endCall();
    const std::unique_lock held = call.watcher.lock();
    const auto& [kernel, grid, words, isDependent] = call.launch;
    races::WorkPtr work;
    if (call.succeeded()) {
      work = call.watcher.order.issueKernel(call.stream->number, call.originOf(kernel->name),
                                            call.launch.skipsWait());
      call.describe({.kind = OpKind::Kernel,
                     .blocks = activity::blocksIn(grid[0], grid[1], grid[2]),
                     .threads = static_cast<std::uint16_t>(grid[3] * grid[4] * grid[5]),
                     .sharedMemory = grid[6]},
                    kernel->name);
      applyHostWait(call, work);
      if constexpr (HasAttributes) {
        recordEventsOf(call, work);
      }
    }
    kernels.issued(call.plans.each.front(), work);
  }
  call.leaveWork();
}

template <class Arguments>
void beforeTransfer(Call& call) {
  call.enterWork(call.arguments<Arguments>().hStream);
}

void beforePlainTransfer(Call& call) {
  if (call.enterWork(nullptr)) {
    const std::unique_lock held = call.watcher.lock();
    call.awaited = {call.watcher.order.mark(call.stream->number)};
  }
}

template <class Arguments>
void beforeVolume(Call& call) {
  const auto& arguments = call.arguments<Arguments>();
  if (arguments.pCopy != nullptr) {
    call.transfer.rowsInLayers = {arguments.pCopy->srcHeight, arguments.pCopy->dstHeight};
  }
  if constexpr (requires { arguments.hStream; }) {
    beforeTransfer<Arguments>(call);
  } else {
    beforePlainTransfer(call);
  }
}

template <class Arguments>
void beforeBatch(Call& call) {
  const auto& batch = call.arguments<Arguments>();
  call.isBatch = true;
  if (call.enterWork(batch.hStream) && batch.srcs != nullptr && batch.dsts != nullptr &&
      batch.sizes != nullptr) {
    for (std::size_t each = 0; each < batch.count; ++each) {
      call.transfer.add(batch.srcs[each], batch.dsts[each], batch.sizes[each], call.watcher.memory);
    }
  }
}

/// cuFFT uploads what a plan needs with a plain copy, and then uses it in any stream. No program
/// can put a wait between the two, so the copy counts as having ended.
bool isUploadOfPlan(const Call& call) {
  if (call.function.waitsFor != WaitsFor::OwnWork || call.transfer.op.from != Memory::Pageable) {
    return false;
  }
  std::vector<recorder::CodePoint> frames;
  recorder::walkNative({}, frames);
  return std::ranges::any_of(recorder::loadedModules(), [&](const recorder::LoadedModule& module) {
    return matchesPattern(module.path, "*libcufft.so*") &&
           std::ranges::any_of(frames,
                               [&](const auto& frame) { return module.holds(frame.position); });
  });
}

void afterTransfer(Call& call) {
  if (call.stream && call.succeeded() && call.transfer.op.bytes > 0) {
    const bool hasEnded = isUploadOfPlan(call);
    const std::unique_lock held = call.watcher.lock();
    const races::WorkPtr work =
        call.watcher.order.issue(call.stream->number, call.originOf(call.transfer.label()));
    call.watcher.finder.give(work, std::move(call.transfer.footprint));
    call.describe(call.transfer.op, {},
                  call.transfer.op.direction == CopyDirection::DeviceToHost &&
                      call.function.waitsFor == WaitsFor::OwnWork);
    applyHostWait(call, work);
    if (hasEnded) {
      call.watcher.order.hostWaitsFor({work});
    }
  }
  call.leaveWork();
}

void afterUnknownTransfer(Call& call) {
  const std::unique_lock held = call.watcher.lock();
  call.watcher.journal.noteLoss(std::string(withoutVersion(call.data->functionName)) +
                                " is not checked");
}

/// A wait gets a ticket, so that it is settled only when it has ended.
void beforeValues(Call& call, CUstream stream, races::Footprint footprint) {
  if (call.enterWork(stream)) {
    plan(call, {.footprint = std::move(footprint)});
  }
}

template <class Arguments, Touch Kind>
void beforeValue(Call& call) {
  const auto& arguments = call.arguments<Arguments>();
  beforeValues(call, arguments.stream,
               {races::Access::to(Kind, {arguments.addr, sizeof arguments.value})});
}

void beforeBatchOfValues(Call& call) {
  const auto& arguments = call.arguments<cuStreamBatchMemOp_v2_params>();
  beforeValues(call, arguments.stream,
               footprintOfValues(
                   {arguments.paramArray, arguments.paramArray == nullptr ? 0 : arguments.count}));
}

void afterValues(Call& call) {
  if (call.stream) {
    KernelWatch& kernels = call.stream->context->kernels;
    kernels.endCall();
    const std::unique_lock held = call.watcher.lock();
    kernels.issued(call.plans.each.front(),
                   call.succeeded() ? call.watcher.order.issue(call.stream->number,
                                                               call.originOf("write of a value"))
                                    : nullptr);
  }
  call.leaveWork();
}

/// Programs learn from callbacks that work has ended, and then use its memory again.
void beforeCallback(Call& call) {
  if (!call.enter(call.arguments<cuLaunchHostFunc_params>().hStream)) {
    return;
  }
  struct Turn {
    Delays::Time start;
    races::WorkPtr work;
  };
  auto turn =
      std::make_unique<Turn>(Turn{call.watcher.delays.endFor(call.watcher.journal.stackHere())});
  std::unique_lock held = call.watcher.lock();
  turn->work = call.watcher.order.mark(call.stream->number);
  held.unlock();
  const auto tell = [](void* given) {
    const std::unique_ptr<Turn> own(static_cast<Turn*>(given));
    std::this_thread::sleep_until(own->start);
    if (Watcher* watcher = Watcher::existing()) {
      watcher->hostWasTold(own->work);
    }
  };
  driver().cuLaunchHostFunc(call.stream->handle, tell, turn.release());
}

template <class Arguments>
void beforeOrderedMemory(Call& call) {
  call.stack = call.watcher.journal.stackHere();
  call.enter(call.arguments<Arguments>().hStream);
}

void afterOrderedAllocation(Call& call) {
  if (call.stream && call.ordered) {
    const std::unique_lock held = call.watcher.lock();
    call.watcher.frees.forEachIn(call.ordered->offset, call.ordered->end(),
                                 [&](const auto& freed) { call.awaited.push_back(freed.value); });
    call.watcher.frees.erase(call.ordered->offset, call.ordered->end());
    call.watcher.order.mark(call.stream->number, call.awaited);
  }
}

void afterOrderedFree(Call& call) {
  call.nameCapturedNodes();
  if (call.stream && call.ordered) {
    const std::unique_lock held = call.watcher.lock();
    const races::WorkPtr work =
        call.watcher.order.issue(call.stream->number, call.originOf("free"));
    call.watcher.finder.give(work, {races::Access::to(Touch::Free, *call.ordered)});
    call.watcher.frees.set(call.ordered->offset, call.ordered->end(), work);
  }
}

template <class Arguments>
constexpr Hook transferHook(std::string_view pattern) {
  return {pattern, beforeTransfer<Arguments>, afterTransfer};
}

template <class Arguments, Touch Kind>
constexpr Hook valueHook(std::string_view pattern) {
  return {pattern, beforeValue<Arguments, Kind>, afterValues};
}

/// The first that matches is used.
constexpr std::array kWorkHooks{
    Hook{"cuLaunchKernel", beforeLaunch, afterKernel<false>},
    Hook{"cuLaunchKernelEx", beforeLaunchWithAttributes, afterKernel<true>},
    Hook{"cuLaunchCooperativeKernel", beforeCooperativeLaunch, afterKernel<false>},
    transferHook<cuMemcpyAsync_params>("cuMemcpyAsync"),
    transferHook<cuMemcpyHtoDAsync_v2_params>("cuMemcpyHtoDAsync_v2"),
    transferHook<cuMemcpyDtoHAsync_v2_params>("cuMemcpyDtoHAsync_v2"),
    transferHook<cuMemcpyDtoDAsync_v2_params>("cuMemcpyDtoDAsync_v2"),
    transferHook<cuMemcpyHtoAAsync_v2_params>("cuMemcpyHtoAAsync_v2"),
    transferHook<cuMemcpyAtoHAsync_v2_params>("cuMemcpyAtoHAsync_v2"),
    transferHook<cuMemcpy2DAsync_v2_params>("cuMemcpy2DAsync_v2"),
    Hook{"cuMemcpy3DAsync_v2", beforeVolume<cuMemcpy3DAsync_v2_params>, afterTransfer},
    transferHook<cuMemcpyPeerAsync_params>("cuMemcpyPeerAsync"),
    Hook{"cuMemcpy3DPeerAsync", beforeVolume<cuMemcpy3DPeerAsync_params>, afterTransfer},
    transferHook<cuMemsetD8Async_params>("cuMemsetD8Async"),
    transferHook<cuMemsetD16Async_params>("cuMemsetD16Async"),
    transferHook<cuMemsetD32Async_params>("cuMemsetD32Async"),
    transferHook<cuMemsetD2D8Async_params>("cuMemsetD2D8Async"),
    transferHook<cuMemsetD2D16Async_params>("cuMemsetD2D16Async"),
    transferHook<cuMemsetD2D32Async_params>("cuMemsetD2D32Async"),
    Hook{"cuMemcpyBatchAsync", beforeBatch<cuMemcpyBatchAsync_params>, afterTransfer},
    Hook{"cuMemcpyBatchAsync_v2", beforeBatch<cuMemcpyBatchAsync_v2_params>, afterTransfer},
    Hook{"cuMemcpy3D_v2", beforeVolume<cuMemcpy3D_v2_params>, afterTransfer},
    Hook{"cuMemcpy3DPeer", beforeVolume<cuMemcpy3DPeer_params>, afterTransfer},
    Hook{"cuMemcpy*Async*", nullptr, afterUnknownTransfer},
    Hook{"cuMemcpy*", beforePlainTransfer, afterTransfer},
    Hook{"cuMemsetD*", beforePlainTransfer, afterTransfer},
    valueHook<cuStreamWaitValue32_v2_params, Touch::Poll>("cuStreamWaitValue32*"),
    valueHook<cuStreamWaitValue64_v2_params, Touch::Poll>("cuStreamWaitValue64*"),
    valueHook<cuStreamWriteValue32_v2_params, Touch::Update>("cuStreamWriteValue32*"),
    valueHook<cuStreamWriteValue64_v2_params, Touch::Update>("cuStreamWriteValue64*"),
    Hook{"cuStreamBatchMemOp*", beforeBatchOfValues, afterValues},
    Hook{"cuLaunchHostFunc*", beforeCallback},
    Hook{"cuStreamAddCallback", beforeCallback},
    Hook{"cuMemAllocAsync", beforeOrderedMemory<cuMemAllocAsync_params>, afterOrderedAllocation},
    Hook{"cuMemAllocFromPoolAsync", beforeOrderedMemory<cuMemAllocFromPoolAsync_params>,
         afterOrderedAllocation},
    Hook{"cuMemFreeAsync", beforeOrderedMemory<cuMemFreeAsync_params>, afterOrderedFree},
};

}  // namespace

std::span<const Hook> workHooks() {
  return kWorkHooks;
}

}  // namespace streamscope::watcher
