#pragma once

// What the cases have in common. Each file gets kernels of its own.

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

/// By name. The argument says whether to run the fixed twin.
using Cases = std::map<std::string, void (*)(bool)>;

Cases graphCases();

namespace {

__device__ unsigned long long now() {
  unsigned long long time;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

__device__ int element() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}

__global__ void fill(float* to) {
  to[element()] = 1;
}

__global__ void fillLate(float* to, unsigned long long nanoseconds) {
  for (const unsigned long long start = now(); now() - start < nanoseconds;) {
  }
  to[element()] = 1;
}

__global__ void fillPart(float* to, int count, int stride) {
  if (element() < count) {
    to[element() * stride] = 1;
  }
}

__global__ void add(float* to, const float* from) {
  to[element()] += from[element()];
}

__global__ void tally(int* counter) {
  atomicAdd(counter, 1);
}

__global__ void enlist(float* to, int* counter) {
  to[atomicAdd(counter, 1) % 64] = 1;
}

__global__ void produce(float* to, volatile int* flag) {
  to[element()] = 1;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) {
    *flag = 1;
  }
}

/// Fails, and does not hang, if the producer is kept from running beside it.
__global__ void consume(float* to, const float* from, const volatile int* flag) {
  if (threadIdx.x == 0) {
    for (const unsigned long long start = now(); *flag == 0;) {
      if (now() - start > 10'000'000'000) {
        __trap();
      }
      __nanosleep(10'000);
    }
    __threadfence();
  }
  __syncthreads();
  to[element()] = from[element()];
}

// The grid is small enough to run in one wave.
constexpr int kBlocks = 64;
constexpr int kThreads = 256;
constexpr int kCount = kBlocks * kThreads;
constexpr size_t kBytes = kCount * sizeof(float);
constexpr unsigned long long kMs = 1'000'000;

void require(bool condition, const char* complaint) {
  if (!condition) {
    std::fprintf(stderr, "%s\n", complaint);
    std::exit(2);
  }
}

/// Waits for the stream, and fails if any call of this thread has failed.
void finish(cudaStream_t stream) {
  cudaStreamSynchronize(stream);
  const cudaError_t error = cudaGetLastError();
  require(error == cudaSuccess || error == cudaErrorNotReady, cudaGetErrorString(error));
}

/// Loading a kernel at its first launch may wait for the kernels that are running.
template <typename... Kernels>
void load(Kernels... kernels) {
  cudaFuncAttributes attributes;
  (cudaFuncGetAttributes(&attributes, kernels), ...);
}

struct Kit {
  Kit() {
    load(fill, fillLate, fillPart, add, tally, produce, consume);
    cudaStreamCreateWithFlags(&a, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&b, cudaStreamNonBlocking);
    cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
    for (float** array : {&x, &y, &z}) {
      cudaMalloc(array, kBytes);
      cudaMemset(*array, 0, kBytes);
    }
    cudaMalloc(&word, sizeof(int));
    cudaMemset(word, 0, sizeof(int));
    cudaMallocHost(&pinned, kBytes);
    cudaDeviceSynchronize();
  }

  ~Kit() {
    finish(a);
    finish(b);
  }

  void join(cudaStream_t from, cudaStream_t to) const {
    cudaEventRecord(event, from);
    cudaStreamWaitEvent(to, event);
  }

  /// A corner of each of three layers of `x`.
  cudaMemcpy3DParms downloadOfCorners() const {
    cudaMemcpy3DParms copy{};
    copy.srcPtr = {x, 256, 256, 16};
    copy.srcPos = {16, 2, 1};
    copy.dstPtr = {pinned, 16, 16, 4};
    copy.extent = {16, 4, 3};
    copy.kind = cudaMemcpyDefault;
    return copy;
  }

  float* endOfCorners() const { return x + ((3 * 16 + 5) * 256 + 32) / sizeof(float); }

  cudaStream_t a = nullptr;
  cudaStream_t b = nullptr;
  cudaEvent_t event = nullptr;
  float* x = nullptr;
  float* y = nullptr;
  float* z = nullptr;
  int* word = nullptr;
  float* pinned = nullptr;
};

}  // namespace
