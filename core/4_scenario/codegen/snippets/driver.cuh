#pragma once

#include <cuda.h>

// The runtime finds the driver's functions, so that the program need not be linked with it.
inline void* findInDriver(const char* name) {
  void* address = nullptr;
#if CUDART_VERSION >= 12050
  cudaGetDriverEntryPointByVersion(name, &address, 12050, cudaEnableDefault);
#else
  cudaGetDriverEntryPoint(name, &address, cudaEnableDefault);
#endif
  return address;
}

// Calls a function of the driver API. The two APIs number their errors alike.
#define DRIVER(function, ...)                                                                 \
  [&] {                                                                                       \
    static const auto found = reinterpret_cast<decltype(&function)>(findInDriver(#function)); \
    return found ? static_cast<cudaError_t>(found(__VA_ARGS__)) : cudaErrorNotSupported;      \
  }()
