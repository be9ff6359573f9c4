#pragma once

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

}  // namespace streamscope
