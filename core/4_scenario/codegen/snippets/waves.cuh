#pragma once

// In how many turns a grid runs when it has this GPU to itself.
template <class Kernel>
size_t wavesOf(Kernel kernel, size_t blocks, int threads, size_t sharedMemory) {
  int device = 0, sms = 0, perSm = 0;
  CHECK(cudaGetDevice(&device));
  CHECK(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device));
  CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&perSm, kernel, threads, sharedMemory));
  const size_t perWave = sms * (perSm > 0 ? perSm : 1);
  return (blocks + perWave - 1) / perWave;
}
