#pragma once

// Gathers copies for one call, which needs CUDA 13.
struct CopyBatch {
  std::vector<void*> destinations;
  std::vector<const void*> sources;
  std::vector<size_t> sizes;

  void add(void* to, const void* from, size_t size) {
    destinations.push_back(to);
    sources.push_back(from);
    sizes.push_back(size);
  }

  cudaError_t issue([[maybe_unused]] cudaStream_t stream) const {
#if CUDART_VERSION >= 13000
    cudaMemcpyAttributes attributes{};
    attributes.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
    size_t firstCopy = 0;  // The attributes apply from there on.
    return cudaMemcpyBatchAsync(destinations.data(), sources.data(), sizes.data(), sizes.size(),
                                &attributes, &firstCopy, 1, stream);
#else
    return cudaErrorNotSupported;
#endif
  }
};
