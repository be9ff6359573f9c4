#pragma once

// A counter in mapped memory. The host and the GPU each add to their own half, since not every
// link can add atomically for both.
struct Flag {
  alignas(64) unsigned byHost;
  alignas(64) unsigned byDevice;
};

__host__ __device__ inline void spinUntil(const volatile Flag* flag, size_t count) {
  while (flag->byHost + flag->byDevice < count) {
  }
}

inline void signalFromHost(Flag* flag) {
  __atomic_fetch_add(&flag->byHost, 1, __ATOMIC_SEQ_CST);
}

__device__ inline void awaitInBlock(const Flag* flag, size_t count) {
  if (threadIdx.x == 0) {
    spinUntil(flag, count);
  }
  __syncthreads();
}

// The last block to get here signals. `blocksDone` counts them, and wraps to zero.
__device__ inline void signalFromGrid(Flag* flag, unsigned* blocksDone) {
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    if (gridDim.x == 1 || atomicInc(blocksDone, gridDim.x - 1) == gridDim.x - 1) {
      atomicAdd(&flag->byDevice, 1);
      __threadfence_system();
    }
  }
}
