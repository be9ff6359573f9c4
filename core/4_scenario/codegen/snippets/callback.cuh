#pragma once

// Stands in for real work on the CPU.
inline void busyFor(size_t duration) {
  const Clock::time_point start = Clock::now();
  while (nanosecondsSince(start) < duration) {
  }
}

// The two kinds of callback. Each is given its duration in place of a pointer.
inline void CUDART_CB busyHostFunc(void* duration) {
  busyFor(reinterpret_cast<size_t>(duration));
}
inline void CUDART_CB busyCallback(cudaStream_t, cudaError_t, void* duration) {
  busyHostFunc(duration);
}
