#pragma once

// Waits as a sync does, but by asking. `query` is cudaEventQuery or cudaStreamQuery.
template <class Handle>
cudaError_t pollUntilDone(cudaError_t (*query)(Handle), Handle handle) {
  cudaError_t status = cudaErrorNotReady;
  while (status == cudaErrorNotReady) {
    status = query(handle);
  }
  return status;
}
