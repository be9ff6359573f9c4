#pragma once

#include "cupti/runner/resources.h"

// Chooses among CUDA's copy and memset calls: async or plain, 1D or 2D, legacy or per-thread.
namespace streamscope {

cudaError_t issueCopy(const program::Copy& copy, const Resources& resources, cudaStream_t stream);
cudaError_t issueBatch(const program::Batch& batch, const Resources& resources,
                       cudaStream_t stream);
cudaError_t issueMemset(const program::Memset& fill, const Resources& resources,
                        cudaStream_t stream);

cudaError_t issuePrefetch(const program::Prefetch& prefetch, std::uint32_t device,
                          const Resources& resources, cudaStream_t stream);
cudaError_t setPersistingWindow(const program::Region& region, const Resources& resources,
                                cudaStream_t stream);

/// Copies the bytes of each region read, row after row, into the rows of the one written.
void copyOnHost(const program::Accesses& accesses, const Resources& resources);

}  // namespace streamscope
