#pragma once

#include <chrono>
#include <map>
#include <string>
#include <thread>

#include <cuda.h>
#include <dlfcn.h>

// What the modes of cuda_program.cu share.

namespace work {

template <int Tag>
__global__ void spin(unsigned long long nanoseconds) {
  const auto now = [] {
    unsigned long long time;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
  };
  for (const unsigned long long start = now(); now() - start < nanoseconds;) {
  }
}

}  // namespace work

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using work::spin;

constexpr unsigned long long kMs = 1'000'000;
constexpr size_t kSize = 16 << 20;

struct Kit {
  Kit() {
    cudaStreamCreate(&blocking);
    cudaStreamCreateWithPriority(&urgent, cudaStreamNonBlocking, -1);
    cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
    cudaMalloc(&device, 2 * kSize);
    cudaMallocHost(&pinned, 2 * kSize);
    spin<0><<<1, 1>>>(0);
    spin<1><<<1, 1>>>(0);
    cudaDeviceSynchronize();
  }

  void join(cudaStream_t from, cudaStream_t to) const {
    cudaEventRecord(event, from);
    cudaStreamWaitEvent(to, event);
  }

  cudaStream_t blocking = nullptr;
  cudaStream_t urgent = nullptr;
  cudaEvent_t event = nullptr;
  char* device = nullptr;
  char* pinned = nullptr;
};

inline void nap(void* /*nothing*/) {
  std::this_thread::sleep_for(1ms);
}

/// The program links no driver, so that it can be built without one.
#define CALL(function, name) \
  reinterpret_cast<decltype(&function)>(dlsym(dlopen("libcuda.so.1", RTLD_NOW), name))

using Modes = std::map<std::string, void (*)()>;
Modes graphModes();
Modes orderModes();
