#pragma once

// Cuts a GPU's SMs into groups of eight, and hands those out to green contexts.
class SmGroups {
 public:
  cudaError_t split(int device) {
    device_ = device;
    CUdevResource all;
    cudaError_t status = cudaInitDevice(device, 0, 0);
    if (status == cudaSuccess) {
      status = DRIVER(cuDeviceGetDevResource, device, &all, CU_DEV_RESOURCE_TYPE_SM);
    }
    if (status == cudaSuccess) {
      unsigned count = all.sm.smCount;
      groups_.resize(count);
      status = DRIVER(cuDevSmResourceSplitByCount, groups_.data(), &count, &all, nullptr, 0, 8);
      groups_.resize(count);
    }
    return status;
  }

  size_t smsLeft() const { return 8 * (groups_.size() - used_); }

  cudaError_t createGreenContext(CUgreenCtx* context, unsigned sms) {
    if (sms > smsLeft()) {
      return cudaErrorInvalidValue;
    }
    CUdevResourceDesc part;
    const cudaError_t status = DRIVER(cuDevResourceGenerateDesc, &part, &groups_[used_], sms / 8);
    used_ += sms / 8;
    return status != cudaSuccess
               ? status
               : DRIVER(cuGreenCtxCreate, context, part, device_, CU_GREEN_CTX_DEFAULT_STREAM);
  }

 private:
  int device_ = 0;
  std::vector<CUdevResource> groups_;
  size_t used_ = 0;
};

inline cudaError_t createGreenStream(cudaStream_t* stream, CUgreenCtx context, int priority) {
  return DRIVER(cuGreenCtxStreamCreate, stream, context, CU_STREAM_NON_BLOCKING, priority);
}
