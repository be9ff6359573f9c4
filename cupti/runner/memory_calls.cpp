#include "cupti/runner/memory_calls.h"

#include <algorithm>
#include <cstring>  // For rows.cuh.

#include "core/4_scenario/codegen/snippets/batch.cuh"
#include "core/4_scenario/codegen/snippets/persist.cuh"
#include "core/4_scenario/codegen/snippets/prefetch.cuh"
#include "core/4_scenario/codegen/snippets/rows.cuh"

// What the plain calls become under nvcc's --default-stream per-thread. CUDA's header declares one
// set or the other, and the choice here is made at run time.
extern "C" {
// NOLINTBEGIN(readability-identifier-naming)
decltype(cudaMemcpy) cudaMemcpy_ptds;
decltype(cudaMemcpy2D) cudaMemcpy2D_ptds;
decltype(cudaMemset) cudaMemset_ptds;
decltype(cudaMemset2D) cudaMemset2D_ptds;
// NOLINTEND(readability-identifier-naming)
}

namespace streamscope {
namespace {

/// As the helpers of exported programs take it.
char* addressOf(const program::Region& region, const Resources& resources) {
  return reinterpret_cast<char*>(resources.address(region));
}

}  // namespace

cudaError_t issueCopy(const program::Copy& copy, const Resources& resources, cudaStream_t stream) {
  const program::Region& shape = copy.from;
  void* const to = resources.address(copy.to);
  const void* const from = resources.address(copy.from);
  if (!copy.plain) {
    return shape.is2D() ? cudaMemcpy2DAsync(to, copy.to.pitch, from, shape.pitch, shape.width,
                                            shape.rows, cudaMemcpyDefault, stream)
                        : cudaMemcpyAsync(to, from, shape.width, cudaMemcpyDefault, stream);
  }
  const bool perThread = stream == cudaStreamPerThread;
  if (shape.is2D()) {
    return (perThread ? cudaMemcpy2D_ptds : cudaMemcpy2D)(
        to, copy.to.pitch, from, shape.pitch, shape.width, shape.rows, cudaMemcpyDefault);
  }
  return (perThread ? cudaMemcpy_ptds : cudaMemcpy)(to, from, shape.width, cudaMemcpyDefault);
}

cudaError_t issueBatch(const program::Batch& batch, const Resources& resources,
                       cudaStream_t stream) {
  CopyBatch copies;
  for (const program::Copy& copy : batch.copies) {
    copies.add(resources.address(copy.to), resources.address(copy.from), copy.from.width);
  }
  return copies.issue(stream);
}

cudaError_t issueMemset(const program::Memset& fill, const Resources& resources,
                        cudaStream_t stream) {
  const program::Region& shape = fill.to;
  void* const to = resources.address(shape);
  if (!fill.plain) {
    return shape.is2D()
               ? cudaMemset2DAsync(to, shape.pitch, fill.value, shape.width, shape.rows, stream)
               : cudaMemsetAsync(to, fill.value, shape.width, stream);
  }
  const bool perThread = stream == cudaStreamPerThread;
  if (shape.is2D()) {
    return (perThread ? cudaMemset2D_ptds : cudaMemset2D)(to, shape.pitch, fill.value, shape.width,
                                                          shape.rows);
  }
  return (perThread ? cudaMemset_ptds : cudaMemset)(to, fill.value, shape.width);
}

cudaError_t issuePrefetch(const program::Prefetch& prefetch, std::uint32_t device,
                          const Resources& resources, cudaStream_t stream) {
  return ::prefetch(addressOf(prefetch.region, resources), prefetch.region.width,
                    prefetch.toHost ? cudaCpuDeviceId : static_cast<int>(device), stream);
}

cudaError_t setPersistingWindow(const program::Region& region, const Resources& resources,
                                cudaStream_t stream) {
  return keepInL2(addressOf(region, resources), region.width, stream);
}

void copyOnHost(const program::Accesses& accesses, const Resources& resources) {
  for (std::size_t i = 0; i < accesses.reads.size(); ++i) {
    const program::Region& from = accesses.reads[i];
    const program::Region& to = accesses.writes[i];
    copyRows(addressOf(to, resources), to.width, to.pitch, addressOf(from, resources), from.width,
             from.pitch, from.bytes());
  }
}

}  // namespace streamscope
