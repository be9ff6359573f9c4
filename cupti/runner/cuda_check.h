#pragma once

#include <cstdint>
#include <string_view>

#include <cuda_runtime_api.h>

#include "core/1_base/error.h"

namespace streamscope {

/// Throws "cannot `action`: CUDA's reason" unless `status` is success.
inline void check(cudaError_t status, std::string_view action) {
  if (status != cudaSuccess) {
    throw Error(Fault::Machine, "cannot {}: {} ({})", action, cudaGetErrorString(status),
                cudaGetErrorName(status));
  }
}

inline int attributeOf(std::uint32_t device, cudaDeviceAttr which) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, static_cast<int>(device)),
        "read the GPU's properties");
  return value;
}

}  // namespace streamscope
