#pragma once

#define CHECK(call)                                                                           \
  do {                                                                                        \
    if (const cudaError_t status = (call); status != cudaSuccess) {                           \
      std::fprintf(stderr, "line %d: %s: %s\n", __LINE__, #call, cudaGetErrorString(status)); \
      std::_Exit(EXIT_FAILURE);                                                               \
    }                                                                                         \
  } while (false)

// Sizes are in bytes, and times in nanoseconds.
[[maybe_unused]] constexpr size_t KiB = 1024, MiB = 1024 * KiB, us = 1000, ms = 1000 * us;

using Clock = std::chrono::steady_clock;

inline double nanosecondsSince(Clock::time_point start) {
  return std::chrono::duration<double, std::nano>(Clock::now() - start).count();
}
