// A program for `record` to record. It knows nothing of Streamscope. Its argument picks what it
// does.

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <cuda_profiler_api.h>
#include <nvtx3/nvToolsExt.h>
#include <sched.h>

#include "kit.cuh"

namespace work {

__global__ void nothing() {}

__global__ void touch(char* bytes, size_t count) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    ++bytes[i];
  }
}

}  // namespace work

namespace {

void tour() {
  nvtxRangePushA("tour");  // Before CUDA starts.
  const Kit kit;
  nvtxRangePushA("linked");
  spin<0><<<1, 32, 0, kit.blocking>>>(2 * kMs);
  kit.join(kit.blocking, kit.urgent);
  spin<1><<<2, 64, 0, kit.urgent>>>(kMs);
  nvtxRangePop();
  cudaMemcpy2DAsync(kit.device, 16, kit.pinned, 256, 16, 4096, cudaMemcpyDefault, kit.urgent);
  cudaLaunchHostFunc(kit.urgent, nap, nullptr);
  cudaMemsetAsync(kit.device, 0, kSize, kit.urgent);
  cudaStreamSynchronize(kit.urgent);
  nvtxRangePop();
}

void pipeline() {
  const Kit kit;
  const std::vector<char> pageable(kSize, 1);
  nvtxRangePushA("loop");
  for (int i = 0; i < 40; ++i) {
    cudaMemcpyAsync(kit.device, pageable.data(), kSize / 2, cudaMemcpyDefault, kit.blocking);
    spin<0><<<500, 256, 0, kit.blocking>>>(kMs / 2);
    kit.join(kit.blocking, kit.urgent);
    spin<1><<<8, 128, 0, kit.urgent>>>(kMs);
    cudaMemcpyAsync(kit.pinned, kit.device + kSize, kSize, cudaMemcpyDefault, kit.urgent);
    std::this_thread::sleep_for(300us);
    if (i % 8 == 7) {
      cudaStreamSynchronize(kit.urgent);
    }
  }
  nvtxRangePop();
}

void managed() {
  char* bytes = nullptr;
  cudaMallocManaged(&bytes, kSize);
  std::fill_n(bytes, kSize, 1);
  work::touch<<<256, 256>>>(bytes, kSize);
}

/// As OpenACC's runtime does: with the driver alone.
void driver() {
  CUcontext context = nullptr;
  CUmodule module = nullptr;
  CUfunction kernel = nullptr;
  CUdeviceptr device = 0;
  const std::vector<char> host(kSize);
  CALL(cuInit, "cuInit")(0);
  CALL(cuDevicePrimaryCtxRetain, "cuDevicePrimaryCtxRetain")(&context, 0);
  CALL(cuCtxSetCurrent, "cuCtxSetCurrent")(context);
  CALL(cuModuleLoadData, "cuModuleLoadData")
  (&module, ".version 7.0\n.target sm_60\n.address_size 64\n.entry loop_12_gpu() { ret; }");
  CALL(cuModuleGetFunction, "cuModuleGetFunction")(&kernel, module, "loop_12_gpu");
  CALL(cuMemAlloc, "cuMemAlloc_v2")(&device, kSize);
  CALL(cuMemcpyHtoDAsync, "cuMemcpyHtoDAsync_v2")(device, host.data(), kSize, nullptr);
  CALL(cuLaunchKernel, "cuLaunchKernel")(kernel, 4, 1, 1, 32, 1, 1, 0, nullptr, nullptr, nullptr);
  CALL(cuStreamSynchronize, "cuStreamSynchronize")(nullptr);
  std::exit(0);
}

/// The mean time of a launch, in microseconds, over bursts too short to fill a queue.
double timeLaunches(cudaStream_t stream, int bursts) {
  constexpr int kLength = 500;
  std::chrono::duration<double, std::micro> total{};
  for (int burst = 0; burst < bursts; ++burst) {
    const Clock::time_point start = Clock::now();
    for (int i = 0; i < kLength; ++i) {
      work::nothing<<<1, 1, 0, stream>>>();
    }
    total += Clock::now() - start;
    cudaDeviceSynchronize();
  }
  return total.count() / (bursts * kLength);
}

void launches() {
  timeLaunches(Kit().urgent, 200);
}

/// Times launches once to warm up, and then on each CPU whose number it reads.
void launchInTurns() {
  const Kit kit;
  for (int cpu = 0;;) {
    std::printf("microseconds a launch: %.3f\n", timeLaunches(kit.urgent, 100));
    std::fflush(stdout);
    if (std::scanf("%d", &cpu) != 1 || cpu < 0) {
      return;
    }
    cpu_set_t only{};
    CPU_SET(cpu, &only);
    sched_setaffinity(0, sizeof only, &only);
  }
}

/// Four seconds of kernels of 10 ms, all issued at once, so that the GPU is never idle.
void busyThen(int signal) {
  const Kit kit;
  for (int i = 0; i < 400; ++i) {
    spin<0><<<1, 1, 0, kit.urgent>>>(10 * kMs);
  }
  std::this_thread::sleep_for(1500ms);
  std::raise(signal);
}

/// For long enough to seem endless.
void hang() {
  const Kit kit;
  spin<0><<<1, 1, 0, kit.urgent>>>(kMs);
  spin<1><<<1, 1, 0, kit.urgent>>>(20'000 * kMs);
  spin<0><<<1, 1, 0, kit.urgent>>>(kMs);
  std::puts("hanging");
  std::fflush(stdout);
}

/// As Python does, it only notes a Ctrl-C, to act on once the CUDA call has returned.
void hangDeaf() {
  std::signal(SIGINT, [](int /*signal*/) {});
  hang();
}

/// A kernel every 10 ms, for three seconds.
void steady() {
  for (int i = 0; i < 300; ++i) {
    spin<0><<<1, 1>>>(kMs);
    std::this_thread::sleep_for(10ms);
  }
}

/// Three of its five kernels are within `cudaProfilerStart` and `cudaProfilerStop`.
void profiledPart() {
  const Kit kit;
  spin<0><<<1, 1, 0, kit.urgent>>>(kMs);
  cudaProfilerStart();
  for (int i = 0; i < 3; ++i) {
    spin<1><<<1, 1, 0, kit.urgent>>>(kMs);
  }
  cudaProfilerStop();
  spin<0><<<1, 1, 0, kit.urgent>>>(kMs);
}

/// Launches without a pause, for two seconds.
void flood() {
  const Kit kit;
  for (const Clock::time_point end = Clock::now() + 2s; Clock::now() < end;) {
    timeLaunches(kit.urgent, 1);
  }
}

}  // namespace

int main(int argc, char** argv) {
  Modes modes{{"tour", tour},
              {"pipeline", pipeline},
              {"managed", managed},
              {"driver", driver},
              {"launches", launches},
              {"launch-in-turns", launchInTurns},
              {"hang", hang},
              {"hang-deaf", hangDeaf},
              {"steady", steady},
              {"profiled-part", profiledPart},
              {"flood", flood},
              {"crash", [] { busyThen(SIGSEGV); }},
              {"kill", [] { busyThen(SIGKILL); }}};
  modes.merge(graphModes());
  modes.merge(orderModes());
  if (argc != 2 || modes.count(argv[1]) == 0) {
    return 2;
  }
  modes.at(argv[1])();
  cudaDeviceSynchronize();
  return cudaGetLastError() == cudaSuccess ? 0 : 1;
}
