#pragma once

#include "cupti/runner/resources.h"

// Chooses among CUDA's copy and memset calls: async or plain, 1D or 2D, legacy or per-thread.
namespace streamscope {

cudaError_t issueCopy(const program::Copy& copy, const Resources& resources, cudaStream_t stream);
cudaError_t issueMemset(const program::Memset& fill, const Resources& resources,
                        cudaStream_t stream);

}  // namespace streamscope
