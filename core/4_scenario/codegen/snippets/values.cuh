#pragma once

// `word` is in mapped memory.
inline cudaError_t waitForValue(cudaStream_t stream, unsigned* word, unsigned atLeast) {
  return DRIVER(cuStreamWaitValue32, stream, reinterpret_cast<CUdeviceptr>(word), atLeast,
                CU_STREAM_WAIT_VALUE_GEQ);
}

inline cudaError_t writeValue(cudaStream_t stream, unsigned* word, unsigned value) {
  return DRIVER(cuStreamWriteValue32, stream, reinterpret_cast<CUdeviceptr>(word), value, 0);
}
