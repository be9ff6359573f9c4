#pragma once

// `to` is a GPU's number, or cudaCpuDeviceId. The call's arguments changed in CUDA 13.
inline cudaError_t prefetch(const char* address, size_t size, int to, cudaStream_t stream) {
#if CUDART_VERSION >= 13000
  const auto type = to == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
  return cudaMemPrefetchAsync(address, size, cudaMemLocation{type, to < 0 ? 0 : to}, 0, stream);
#else
  return cudaMemPrefetchAsync(address, size, to, stream);
#endif
}
