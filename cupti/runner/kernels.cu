#include <utility>

#include "cupti/runner/kernels.h"

namespace streamscope::kernels {
namespace {

// Exported programs are made of the same device code.
#include "core/4_scenario/codegen/snippets/clock.cuh"
#include "core/4_scenario/codegen/snippets/dependent.cuh"
#include "core/4_scenario/codegen/snippets/regions.cuh"

__device__ RunLimits run;
__device__ unsigned long long deadline;

__global__ void startRunKernel(RunLimits limits) {
  run = limits;
  deadline = globalTimer() + limits.timeout;
}

__device__ void spinFor(std::uint64_t duration) {
  const unsigned long long start = globalTimer();
  const unsigned long long wanted = start + min(duration, run.longestSpin);
  const unsigned long long end = min(wanted, deadline);
  while (globalTimer() < end) {
  }
  if (end < wanted) {
    run.mailbox->gaveUp = 1;
  }
}

/// False at the time-out.
template <class Condition>
__device__ bool spinUntil(Condition isMet) {
  while (!isMet()) {
    if (globalTimer() >= deadline) {
      run.mailbox->gaveUp = 1;
      return false;
    }
  }
  return true;
}

__device__ bool await(const WorkArguments& work, std::uint32_t count) {
  const volatile Flag* const flag = work.awaits;
  if (flag == nullptr || run.ignoreFlags) {
    return true;
  }
  const auto hasCome = [&] { return flag->byHost + flag->byDevice >= count; };
  if (work.relay == nullptr) {
    return spinUntil(hasCome);
  }
  volatile std::uint32_t& passedOn = work.relay[0];
  if (blockIdx.x == 0 && spinUntil(hasCome)) {
    passedOn = count;
  }
  const bool inTime = spinUntil([&] { return passedOn >= count; });
  if (count == work.rounds && atomicInc(&work.relay[1], gridDim.x - 1) == gridDim.x - 1) {
    passedOn = 0;
  }
  return inTime;
}

__device__ void holdBlockFor(std::uint64_t duration) {
  if (threadIdx.x == 0 && duration > 0) {
    spinFor(duration);
  }
  __syncthreads();  // Warps that left early would give up their places.
}

__global__ void spinKernel(std::uint64_t duration) {
  holdBlockFor(duration);
}

__device__ Region regionOf(const Range& range) {
  return {reinterpret_cast<char*>(range.address), range.width, range.rows, range.pitch};
}

__device__ __forceinline__ void doWork(const WorkArguments& work) {
  const bool leader = threadIdx.x == 0;
  if (work.prologue > 0) {
    holdBlockFor(work.prologue);
  }
  if (work.waitsForPrimary) {
    waitForPrimary();
  }
  if (work.trigger == 0) {
    triggerDependents();
  }
  if (work.loads.address != nullptr) {
    loadShare(regionOf(work.loads));
  }
  for (std::uint32_t round = 0; round < work.rounds; ++round) {
    if (__syncthreads_or(leader && !await(work, round + 1)) != 0) {
      return;
    }
    for (int i = 0; i < work.reads; ++i) {
      readRegion(regionOf(work.regions[i]));
    }
    for (int i = 0; i < work.writes; ++i) {
      writeRegion(regionOf(work.regions[work.reads + i]));
    }
    if (work.trigger > 0) {
      holdBlockFor(work.trigger);
      triggerDependents();
    }
    holdBlockFor(work.duration - max(work.trigger, std::int64_t{0}));
    // The counter wraps to zero as the last block passes.
    if (leader && work.signals != nullptr) {
      __threadfence();
      if (gridDim.x == 1 || atomicInc(&work.blocksDone[round], gridDim.x - 1) == gridDim.x - 1) {
        // Not atomicAdd_system, which CUDA does not allow on host memory over PCIe.
        atomicAdd(&work.signals->byDevice, 1);
        __threadfence_system();
      }
    }
  }
}

__global__ void workKernel(const WorkArguments work) {
  doWork(work);
}

// Without it, arguments whose address is taken are copied to local memory.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#define GRID_CONSTANT
#else
#define GRID_CONSTANT __grid_constant__
#endif

/// Shared by the unused kernels, which would otherwise take minutes to compile.
__device__ __noinline__ void doWorkOutOfLine(const WorkArguments& work) {
  doWork(work);
}

template <std::size_t Which>
__global__ void unusedKernel(const GRID_CONSTANT WorkArguments work) {
  doWorkOutOfLine(work);
}

template <std::size_t... Which>
const void* unusedKernelAt(std::size_t which, std::index_sequence<Which...>) {
  const void* const all[] = {reinterpret_cast<const void*>(unusedKernel<Which>)...};
  return all[which];
}

}  // namespace

const void* startRun() {
  return reinterpret_cast<const void*>(startRunKernel);
}

const void* spin() {
  return reinterpret_cast<const void*>(spinKernel);
}

const void* work() {
  return reinterpret_cast<const void*>(workKernel);
}

const void* unusedWork(std::size_t which) {
  return unusedKernelAt(which, std::make_index_sequence<limits::kColdKernels>());
}

}  // namespace streamscope::kernels
