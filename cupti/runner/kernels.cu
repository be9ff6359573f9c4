#include "cupti/runner/kernels.h"

namespace streamscope::kernels {
namespace {

/// In nanoseconds whatever the SM's clock rate, and the same on every SM.
__device__ std::uint64_t globalTimer() {
  std::uint64_t time;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

__global__ void spinKernel(SpinArguments arguments) {
  if (threadIdx.x == 0) {
    const std::uint64_t wanted = globalTimer() + arguments.duration;
    const std::uint64_t end = min(wanted, arguments.deadline);
    while (globalTimer() < end) {
    }
    if (end < wanted) {
      arguments.mailbox->gaveUp = 1;
    }
  }
  __syncthreads();  // Warps that left early would give up their places.
}

__global__ void readClockKernel(Mailbox* mailbox) {
  mailbox->clock = globalTimer();
}

}  // namespace

const void* spin() {
  return reinterpret_cast<const void*>(spinKernel);
}

const void* readClock() {
  return reinterpret_cast<const void*>(readClockKernel);
}

}  // namespace streamscope::kernels
