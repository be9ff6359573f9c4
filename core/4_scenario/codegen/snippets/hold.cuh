#pragma once

// Stands in for real work on the GPU: the block holds its place on an SM for that long.
__device__ inline void holdFor(size_t duration) {
  if (threadIdx.x == 0 && duration > 0) {
    const unsigned long long end = globalTimer() + duration;
    while (globalTimer() < end) {
    }
  }
  __syncthreads();
}
