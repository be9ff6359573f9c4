// Programs for `check` to check. Run it with CASE and `racy` or `fixed`, or with nothing to list
// the cases. A comment with the case's name marks the two lines that race. See verdicts.py.

#include <atomic>
#include <chrono>
#include <thread>

#include <cuda.h>
#include <dlfcn.h>

#include "kit.cuh"

namespace {

void missingWait(bool fixed) {
  const Kit kit;
  fill<<<kBlocks, kThreads, 0, kit.a>>>(kit.x);  // races: missing_wait
  cudaEventRecord(kit.event, kit.a);
  if (fixed) {
    cudaStreamWaitEvent(kit.b, kit.event);
  }
  add<<<kBlocks, kThreads, 0, kit.b>>>(kit.y, kit.x);  // races: missing_wait
}

void earlyEvent(bool fixed) {
  const Kit kit;
  if (!fixed) {
    cudaEventRecord(kit.event, kit.a);
  }
  fill<<<kBlocks, kThreads, 0, kit.a>>>(kit.x);  // races: early_event
  if (fixed) {
    cudaEventRecord(kit.event, kit.a);
  }
  cudaStreamWaitEvent(kit.b, kit.event);
  add<<<kBlocks, kThreads, 0, kit.b>>>(kit.y, kit.x);  // races: early_event
}

// After https://github.com/openxla/xla/pull/13597
void earlyDownload(bool fixed) {
  const Kit kit;
  fill<<<kBlocks, kThreads, 0, kit.a>>>(kit.x);  // races: early_download
  if (fixed) {
    kit.join(kit.a, kit.b);
  }
  cudaMemcpyAsync(kit.pinned, kit.x, kBytes, cudaMemcpyDefault, kit.b);  // races: early_download
}

/// The kernel waits for its upload, but the next upload does not wait for the kernel.
void refill(bool fixed) {
  const Kit kit;
  for (int i = 0; i < 20; ++i) {
    cudaMemcpyAsync(kit.x, kit.pinned, kBytes, cudaMemcpyHostToDevice, kit.a);  // races: refill
    kit.join(kit.a, kit.b);
    add<<<kBlocks, kThreads, 0, kit.b>>>(kit.y, kit.x);  // races: refill
    if (fixed) {
      kit.join(kit.b, kit.a);
    }
  }
}

// After https://github.com/alpaka-group/alpaka/issues/851
void legacyMemset(bool fixed) {
  const Kit kit;
  if (fixed) {
    cudaMemsetAsync(kit.y, 0, kBytes, kit.a);
  } else {
    cudaMemset(kit.y, 0, kBytes);  // races: legacy_memset
  }
  add<<<kBlocks, kThreads, 0, kit.a>>>(kit.y, kit.x);  // races: legacy_memset
}

// After https://github.com/NVlabs/cuda-oxide/issues/619
void poolReuse(bool fixed) {
  const Kit kit;
  float* first = nullptr;
  float* second = nullptr;
  cudaMallocAsync(&first, kBytes, kit.a);
  cudaMemsetAsync(first, 0, kBytes, kit.a);
  kit.join(kit.a, kit.b);
  add<<<kBlocks, kThreads, 0, kit.b>>>(kit.y, first);  // races: pool_reuse
  if (fixed) {
    kit.join(kit.b, kit.a);
  }
  cudaFreeAsync(first, kit.a);  // races: pool_reuse
  cudaMallocAsync(&second, kBytes, kit.a);
  fill<<<kBlocks, kThreads, 0, kit.a>>>(second);  // races: pool_reuse
  finish(kit.b);
  cudaFreeAsync(second, kit.a);
  require(fixed || second == first, "the pool did not reuse the block");
}

/// The same handle names another stream in each thread.
void threadsEvent(bool fixed) {
  const Kit kit;
  fill<<<kBlocks, kThreads, 0, cudaStreamPerThread>>>(kit.x);  // races: threads_event
  cudaEventRecord(kit.event, cudaStreamPerThread);
  std::thread([&] {
    if (fixed) {
      cudaStreamWaitEvent(cudaStreamPerThread, kit.event);
    }
    add<<<kBlocks, kThreads, 0, cudaStreamPerThread>>>(kit.y, kit.x);  // races: threads_event
    finish(cudaStreamPerThread);
  }).join();
  finish(cudaStreamPerThread);
}

// After https://github.com/NVIDIA/cuda-python/issues/133
void threadsSync(bool fixed) {
  const Kit kit;
  fill<<<kBlocks, kThreads, 0, cudaStreamPerThread>>>(kit.x);  // races: threads_sync
  if (fixed) {
    cudaStreamSynchronize(cudaStreamPerThread);
  }
  std::thread([&] {
    add<<<kBlocks, kThreads, 0, cudaStreamPerThread>>>(kit.y, kit.x);  // races: threads_sync
    finish(cudaStreamPerThread);
  }).join();
  finish(cudaStreamPerThread);
}

/// One thread would have waited for its kernel before the other starts, but only by luck.
void luckyThreads(bool fixed) {
  const Kit kit;
  std::thread producer([&] {
    fill<<<kBlocks, kThreads, 0, kit.a>>>(kit.x);  // races: lucky_threads
    finish(kit.a);
  });
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  if (fixed) {
    producer.join();
  }
  add<<<kBlocks, kThreads, 0, kit.b>>>(kit.y, kit.x);  // races: lucky_threads
  if (!fixed) {
    producer.join();
  }
}

void ignoredQuery(bool fixed) {
  const Kit kit;
  fillLate<<<kBlocks, kThreads, 0, kit.a>>>(kit.x, 50 * kMs);  // races: ignored_query
  cudaEventRecord(kit.event, kit.a);
  cudaError_t state = cudaEventQuery(kit.event);
  while (fixed && state == cudaErrorNotReady) {
    std::this_thread::yield();
    state = cudaEventQuery(kit.event);
  }
  add<<<kBlocks, kThreads, 0, kit.b>>>(kit.y, kit.x);  // races: ignored_query
  require(fixed || state == cudaErrorNotReady, "the kernel ended before the query");
}

/// The kernel has long ended when the host asks, but only the twin looks at the answer.
void luckyQuery(bool fixed) {
  const Kit kit;
  fill<<<kBlocks, kThreads, 0, kit.a>>>(kit.x);  // races: lucky_query
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  if (cudaStreamQuery(kit.a) != cudaSuccess && fixed) {
    cudaStreamSynchronize(kit.a);
  }
  add<<<kBlocks, kThreads, 0, kit.b>>>(kit.y, kit.x);  // races: lucky_query
}

void pinnedRelay(bool fixed) {
  const Kit kit;
  cudaMemcpyAsync(kit.pinned, kit.x, kBytes, cudaMemcpyDeviceToHost, kit.a);  // races: pinned_relay
  if (fixed) {
    kit.join(kit.a, kit.b);
  }
  cudaMemcpyAsync(kit.y, kit.pinned, kBytes, cudaMemcpyHostToDevice, kit.b);  // races: pinned_relay
}

// Those with no marked line have no race in either mode.

/// The halves meet inside a sector of 32 bytes.
void halves(bool /*fixed*/) {
  const Kit kit;
  constexpr int kSplit = kCount / 2 + 3;
  fillPart<<<kBlocks, kThreads, 0, kit.a>>>(kit.x, kSplit, 1);
  fillPart<<<kBlocks, kThreads, 0, kit.b>>>(kit.x + kSplit, kCount - kSplit, 1);
}

void evenAndOdd(bool /*fixed*/) {
  const Kit kit;
  fillPart<<<kBlocks, kThreads, 0, kit.a>>>(kit.x, kCount / 2, 2);
  fillPart<<<kBlocks, kThreads, 0, kit.b>>>(kit.x + 1, kCount / 2, 2);
}

void atomics(bool /*fixed*/) {
  const Kit kit;
  tally<<<kBlocks, kThreads, 0, kit.a>>>(kit.word);
  tally<<<kBlocks, kThreads, 0, kit.b>>>(kit.word);
}

void readers(bool /*fixed*/) {
  const Kit kit;
  add<<<kBlocks, kThreads, 0, kit.a>>>(kit.y, kit.x);
  add<<<kBlocks, kThreads, 0, kit.b>>>(kit.z, kit.x);
}

/// The consumer is launched first, so the two must run together.
void flag(bool /*fixed*/) {
  const Kit kit;
  consume<<<1, kThreads, 0, kit.b>>>(kit.y, kit.x, kit.word);
  produce<<<1, kThreads, 0, kit.a>>>(kit.x, kit.word);
}

void columns(bool /*fixed*/) {
  const Kit kit;
  constexpr int kColumns = 4;
  constexpr int kFloats = 4;
  constexpr size_t kWidth = kFloats * sizeof(float);
  constexpr size_t kPitch = kColumns * kWidth;
  for (int i = 0; i < kColumns; ++i) {
    cudaMemcpy2DAsync(kit.x + i * kFloats, kPitch, kit.pinned, kWidth, kWidth, kBytes / kPitch,
                      cudaMemcpyHostToDevice, i % 2 == 0 ? kit.a : kit.b);
  }
}

void batch(bool fixed) {
  const Kit kit;
  void* const to[] = {kit.y, kit.x + 64};
  const void* const from[] = {kit.pinned, kit.pinned};
  const size_t sizes[] = {256, 256};
  cudaMemcpyAttributes order{cudaMemcpySrcAccessOrderStream};
  size_t first = 0;
  cudaMemcpyBatchAsync(to, from, sizes, 2, &order, &first, 1, kit.a);  // races: batch
  if (fixed) {
    kit.join(kit.a, kit.b);
  }
  add<<<kBlocks, kThreads, 0, kit.b>>>(kit.z, kit.x);  // races: batch
}

void resetOfCounter(bool fixed) {
  const Kit kit;
  cudaMemsetAsync(kit.word, 0, sizeof(int), kit.a);              // races: reset_of_counter
  enlist<<<1, 32, 0, fixed ? kit.a : kit.b>>>(kit.x, kit.word);  // races: reset_of_counter
}

/// The wait is issued before the write.
void value(bool fixed) {
  const Kit kit;
  void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  const auto call = [&](const char* name, cudaStream_t stream) {
    reinterpret_cast<decltype(&cuStreamWaitValue32)>(dlsym(driver, name))(
        stream, reinterpret_cast<CUdeviceptr>(kit.word), 1, 0);
  };
  if (fixed) {
    call("cuStreamWaitValue32_v2", kit.b);
  }
  add<<<kBlocks, kThreads, 0, kit.b>>>(kit.y, kit.x);  // races: value
  fill<<<kBlocks, kThreads, 0, kit.a>>>(kit.x);        // races: value
  call("cuStreamWriteValue32_v2", kit.a);
}

/// The kernel and the callback would have ended long before the host goes on.
void callback(bool fixed) {
  const Kit kit;
  static std::atomic<bool> isDone{false};
  fill<<<kBlocks, kThreads, 0, kit.a>>>(kit.x);  // races: callback
  cudaLaunchHostFunc(
      kit.a, [](void*) { isDone = true; }, nullptr);
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  while (fixed && !isDone) {
  }
  add<<<kBlocks, kThreads, 0, kit.b>>>(kit.y, kit.x);  // races: callback
}

/// It races only in its last round, long after its kernels have stopped being watched.
void lateRound(bool fixed) {
  const Kit kit;
  float* const arrays[] = {kit.x, kit.y, kit.z};
  constexpr int kRounds = 15'000;
  for (int round = 0; round < kRounds; ++round) {
    float* const array = arrays[round % 3];
    fill<<<kBlocks, kThreads, 0, kit.a>>>(array);  // races: late_round
    if (fixed || round < kRounds - 1) {
      kit.join(kit.a, kit.b);
    }
    cudaMemcpyAsync(kit.pinned, array, 64, cudaMemcpyDefault, kit.b);  // races: late_round
    kit.join(kit.b, kit.a);
  }
}

/// The kernel writes the last word of the corners, or else the one beside it.
void volume(bool fixed) {
  const Kit kit;
  const cudaMemcpy3DParms copy = kit.downloadOfCorners();
  cudaMemcpy3DAsync(&copy, kit.a);                                            // races: volume
  fillPart<<<1, 32, 0, kit.b>>>(kit.endOfCorners() - (fixed ? 0 : 1), 1, 1);  // races: volume
}

/// What a sync has waited for is ready, and a loop that asks only about new work ends.
void trueAnswers(bool /*fixed*/) {
  const Kit kit;
  fill<<<kBlocks, kThreads, 0, kit.a>>>(kit.x);
  kit.join(kit.a, kit.b);
  cudaStreamSynchronize(kit.b);
  require(cudaEventQuery(kit.event) == cudaSuccess && cudaStreamQuery(kit.a) == cudaSuccess,
          "work that a sync has waited for is not ready");
  do {
    fill<<<kBlocks, kThreads, 0, kit.a>>>(kit.x);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  } while (cudaStreamQuery(kit.a) == cudaErrorNotReady);
  add<<<kBlocks, kThreads, 0, kit.b>>>(kit.y, kit.x);
}

/// CUDA hands out the same address again, with no sync that it guarantees.
void newOwner(bool /*fixed*/) {
  const Kit kit;
  for (int round = 0; round < 4; ++round) {
    float* array = nullptr;
    cudaMalloc(&array, kBytes);
    fill<<<kBlocks, kThreads, 0, round % 2 == 0 ? kit.a : kit.b>>>(array);
    cudaFree(array);
  }
}

__global__ void useScratch(float* to) {
  auto* const scratch = static_cast<float*>(malloc(64 * sizeof(float)));
  for (int i = 0; i < 64; ++i) {
    scratch[i] = to[i];
  }
  to[0] = scratch[static_cast<int>(to[1]) % 64];
  free(scratch);
}

/// The kernels get the same block from the device's heap, which is no race. Their array is one.
void heap(bool fixed) {
  const Kit kit;
  for (int round = 0; round < 3; ++round) {
    useScratch<<<1, 1, 0, kit.a>>>(kit.x);                  // races: heap
    useScratch<<<1, 1, 0, kit.b>>>(fixed ? kit.y : kit.x);  // races: heap
  }
}

/// One kernel waits for a flag while thousands of others run.
void resident(bool /*fixed*/) {
  const Kit kit;
  consume<<<1, kThreads, 0, kit.b>>>(kit.y, kit.x, kit.word);
  for (int round = 0; round < 20'000; ++round) {
    fillPart<<<1, kThreads, 0, kit.a>>>(kit.z, round % 7, 1);
  }
  produce<<<1, kThreads, 0, kit.a>>>(kit.x, kit.word);
}

}  // namespace

int main(int argc, char** argv) {
  Cases cases{
      {"missing_wait", missingWait},
      {"early_event", earlyEvent},
      {"early_download", earlyDownload},
      {"refill", refill},
      {"legacy_memset", legacyMemset},
      {"pool_reuse", poolReuse},
      {"threads_event", threadsEvent},
      {"threads_sync", threadsSync},
      {"ignored_query", ignoredQuery},
      {"lucky_query", luckyQuery},
      {"lucky_threads", luckyThreads},
      {"heap", heap},
      {"true_answers", trueAnswers},
      {"pinned_relay", pinnedRelay},
      {"halves", halves},
      {"even_and_odd", evenAndOdd},
      {"atomics", atomics},
      {"readers", readers},
      {"flag", flag},
      {"columns", columns},
      {"batch", batch},
      {"reset_of_counter", resetOfCounter},
      {"value", value},
      {"callback", callback},
      {"late_round", lateRound},
      {"new_owner", newOwner},
      {"resident", resident},
      {"volume", volume},
  };
  cases.merge(graphCases());
  if (argc == 1) {
    for (const auto& entry : cases) {
      std::puts(entry.first.c_str());
    }
    return 0;
  }
  const std::string mode = argc == 3 ? argv[2] : "";
  require(cases.count(argv[1]) == 1 && (mode == "racy" || mode == "fixed"),
          "arguments: [CASE racy|fixed]");
  cases.at(argv[1])(mode == "fixed");
}
