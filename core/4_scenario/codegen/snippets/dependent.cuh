#pragma once

// The two halves of a programmatic dependent launch. Older GPUs have neither.
__device__ inline void triggerDependents() {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

__device__ inline void waitForPrimary() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
}
