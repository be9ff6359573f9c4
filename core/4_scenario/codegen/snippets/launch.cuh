#pragma once

inline cudaLaunchAttribute dependentLaunch() {
  cudaLaunchAttribute attribute{cudaLaunchAttributeProgrammaticStreamSerialization};
  attribute.val.programmaticStreamSerializationAllowed = 1;
  return attribute;
}

inline cudaLaunchAttribute inClustersOf(unsigned blocks) {
  cudaLaunchAttribute attribute{cudaLaunchAttributeClusterDimension};
  attribute.val.clusterDim = {blocks, 1, 1};
  return attribute;
}

inline cudaLaunchAttribute cooperativeLaunch() {
  cudaLaunchAttribute attribute{cudaLaunchAttributeCooperative};
  attribute.val.cooperative = 1;
  return attribute;
}

// Like kernel<<<blocks, threads, sharedMemory, stream>>>(arguments...), with attributes.
template <class... Parameters>
cudaError_t launchWith(std::vector<cudaLaunchAttribute> attributes, void (*kernel)(Parameters...),
                       unsigned blocks, unsigned threads, size_t sharedMemory, cudaStream_t stream,
                       std::common_type_t<Parameters>... arguments) {
  const cudaLaunchConfig_t config{
      blocks, threads,           sharedMemory,
      stream, attributes.data(), static_cast<unsigned>(attributes.size())};
  return cudaLaunchKernelEx(&config, kernel, arguments...);
}
