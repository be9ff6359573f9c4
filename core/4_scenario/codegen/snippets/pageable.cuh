#pragma once

// Ordinary memory, but in whole pages, so that it could be registered.
inline cudaError_t allocatePageable(char** address, size_t size) {
  const int failure = posix_memalign(reinterpret_cast<void**>(address), 4096, size);
  return failure == 0 ? cudaSuccess : cudaErrorMemoryAllocation;
}
