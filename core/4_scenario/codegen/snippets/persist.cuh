#pragma once

// Asks L2 to keep this memory for the stream's later kernels.
inline cudaError_t keepInL2(char* address, size_t size, cudaStream_t stream) {
  cudaStreamAttrValue value{};
  value.accessPolicyWindow.base_ptr = address;
  value.accessPolicyWindow.num_bytes = size;
  value.accessPolicyWindow.hitRatio = 1;
  value.accessPolicyWindow.hitProp = cudaAccessPropertyPersisting;
  value.accessPolicyWindow.missProp = cudaAccessPropertyStreaming;
  return cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value);
}
