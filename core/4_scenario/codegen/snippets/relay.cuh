#pragma once

// Only the first block reads the host's memory. The others read `relay[0]`, in device memory.
// `relay[1]` counts the blocks that have seen the last round, and the last of them clears both.
__device__ inline void awaitByRelay(const Flag* flag, size_t count, size_t rounds,
                                    unsigned* relay) {
  if (threadIdx.x == 0) {
    volatile unsigned& passedOn = relay[0];
    if (blockIdx.x == 0) {
      spinUntil(flag, count);
      passedOn = count;
    }
    while (passedOn < count) {
    }
    if (count == rounds && atomicInc(&relay[1], gridDim.x - 1) == gridDim.x - 1) {
      passedOn = 0;
    }
  }
  __syncthreads();
}
