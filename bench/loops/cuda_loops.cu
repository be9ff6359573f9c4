// CUDA loops with one everyday fault each, and sound ones. See docs/benchmarks.md.
// A comment `slow: ID` marks each line at fault, with the finding that it should get.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <future>
#include <map>
#include <numeric>
#include <string>
#include <thread>
#include <vector>

#include <fcntl.h>
#include <sys/file.h>

constexpr int kBlocks = 16384;
constexpr int kThreads = 256;
constexpr size_t kBytes = sizeof(float) * kBlocks * kThreads;
constexpr int kMillisecond = 7000;  // Rounds of `evolve` in all blocks, on an H100.

__global__ void evolve(float* field, float rate, int rounds) {
  float& cell = field[blockIdx.x * blockDim.x + threadIdx.x];
  float value = cell;
  for (int i = 0; i < rounds; ++i) {
    value = value * rate + 1;
  }
  cell = value;
}

__global__ void damp(float* field) {
  field[blockIdx.x * blockDim.x + threadIdx.x] *= 0.5f;
}

// Counts and times a loop's iterations.
class Clock {
 public:
  // Call it before each iteration. After the last one, it prints the times and returns false.
  bool running() {
    if (++calls_ == kWarmUp + 1) {
      cudaDeviceSynchronize();
    }
    if (calls_ > kWarmUp) {
      times_.push_back(now());
    }
    if (calls_ > kWarmUp + kTimed) {
      report();
    }
    return calls_ <= kWarmUp + kTimed;
  }

 private:
  static constexpr int kWarmUp = 10;
  static constexpr int kTimed = 60;

  static long now() {
    return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::nanoseconds(1);
  }

  // The mean includes the wait for the GPU at the end. The median is the host's.
  void report() {
    cudaDeviceSynchronize();
    const long mean = (now() - times_[0]) / kTimed;
    if (const cudaError_t error = cudaGetLastError()) {
      std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
      std::exit(1);
    }
    std::adjacent_difference(times_.begin(), times_.end(), times_.begin());
    std::sort(times_.begin() + 1, times_.end());
    std::printf("{\"iterations\": %d, \"mean_ns\": %ld, \"median_ns\": %ld}\n", kTimed, mean,
                times_[1 + kTimed / 2]);
  }

  int calls_ = 0;
  std::vector<long> times_;
};

// Makes values ahead of their use, on four other threads.
class Prefetcher {
 public:
  float next(float (*make)()) {
    while (pending_.size() < 4) {
      pending_.push_back(std::async(std::launch::async, make));
    }
    const float value = pending_.front().get();
    pending_.pop_front();
    return value;
  }

 private:
  std::deque<std::future<float>> pending_;
};

float* new_field() {
  float* field = nullptr;
  cudaMalloc(&field, kBytes);
  cudaMemset(field, 0, kBytes);
  return field;
}

cudaStream_t new_stream() {
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  return stream;
}

template <class Work>
cudaGraphExec_t graph_of(cudaStream_t stream, Work work) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  work();
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&executable, graph);
  return executable;
}

// Each stage allocates and frees its scratch memory. The twin keeps one buffer.
void scratch_memory(bool fixed) {
  float* field = new_field();
  float* scratch = fixed ? new_field() : nullptr;
  for (Clock clock; clock.running();) {
    for (int stage = 0; stage < 16; ++stage) {
      if (!fixed) {
        cudaMalloc(&scratch, kBytes);  // slow: implicit_sync
      }
      evolve<<<kBlocks, kThreads>>>(scratch, 0.5f, kMillisecond / 8);
      if (!fixed) {
        cudaFree(scratch);  // slow: implicit_sync
      }
    }
    damp<<<kBlocks, kThreads>>>(field);
  }
}

// Each step waits for the answer of a remote service. The twin asks ahead.
void slow_input(bool fixed) {
  const auto fetch_rate = [] {
    std::this_thread::sleep_for(std::chrono::milliseconds(6));  // slow: host_bound
    return 0.5f;
  };
  float* field = new_field();
  Prefetcher prefetcher;
  for (Clock clock; clock.running();) {
    const float rate = fixed ? prefetcher.next(fetch_rate) : fetch_rate();
    evolve<<<kBlocks, kThreads>>>(field, rate, 3 * kMillisecond);
    damp<<<kBlocks, kThreads>>>(field);
  }
}

// The host computes a coefficient for each step. The twin has other threads do it.
void host_compute(bool fixed) {
  const auto compute_rate = [] {
    float rate = 0.1f + 0.001f * (std::rand() % 500);
    for (int i = 0; i < 2'500'000; ++i) {  // slow: host_bound
      rate = 3.9f * rate * (1 - rate);     // slow: host_bound
    }
    return rate;
  };
  float* field = new_field();
  Prefetcher prefetcher;
  for (Clock clock; clock.running();) {
    const float rate = fixed ? prefetcher.next(compute_rate) : compute_rate();
    evolve<<<kBlocks, kThreads>>>(field, rate, 4 * kMillisecond);
    damp<<<kBlocks, kThreads>>>(field);
  }
}

// Each frame is hundreds of tiny kernels. The twin replays a CUDA graph.
void tiny_kernels(bool fixed) {
  float* field = new_field();
  cudaStream_t stream = new_stream();
  const auto frame = [&] {
    for (int step = 0; step < 600; ++step) {
      evolve<<<8, kThreads, 0, stream>>>(field, 0.5f, 8);  // slow: launch_bound
    }
    damp<<<8, kThreads, 0, stream>>>(field);
  };
  cudaGraphExec_t graph = fixed ? graph_of(stream, frame) : nullptr;
  for (Clock clock; clock.running();) {
    if (fixed) {
      cudaGraphLaunch(graph, stream);
    } else {
      frame();
    }
  }
}

// Three streams overlap their uploads, kernels and downloads.
void sound_pipeline(bool /*fixed*/) {
  struct Lane {
    cudaStream_t stream = new_stream();
    float* device = new_field();
    float* host = nullptr;
  } lanes[3];
  for (Lane& lane : lanes) {
    cudaMallocHost(&lane.host, kBytes);
  }
  float* total = new_field();
  for (Clock clock; clock.running();) {
    for (const auto& [stream, device, host] : lanes) {
      cudaMemcpyAsync(device, host, kBytes, cudaMemcpyHostToDevice, stream);
      evolve<<<kBlocks, kThreads, 0, stream>>>(device, 0.5f, 2 * kMillisecond);
      cudaMemcpyAsync(host, device, kBytes, cudaMemcpyDeviceToHost, stream);
    }
    damp<<<8, kThreads, 0, lanes[0].stream>>>(total);
  }
}

// The host waits for each launch of a graph, which is long enough to make the wait harmless.
void sound_graph(bool /*fixed*/) {
  float* field = new_field();
  cudaStream_t stream = new_stream();
  cudaGraphExec_t graph = graph_of(stream, [&] {
    for (int step = 0; step < 6; ++step) {
      evolve<<<kBlocks, kThreads, 0, stream>>>(field, 0.5f, kMillisecond);
      damp<<<kBlocks, kThreads, 0, stream>>>(field);
    }
  });
  for (Clock clock; clock.running();) {
    cudaGraphLaunch(graph, stream);
    cudaStreamSynchronize(stream);
  }
}

int main(int argc, char** argv) {
  const std::map<std::string, void (*)(bool)> loops = {
      {"scratch_memory", scratch_memory}, {"slow_input", slow_input},
      {"host_compute", host_compute},     {"tiny_kernels", tiny_kernels},
      {"sound_pipeline", sound_pipeline}, {"sound_graph", sound_graph},
  };
  const bool fixed = argc == 3 && argv[2] == std::string("--fixed");
  if (argc != 2 + fixed || loops.count(argv[1]) == 0) {
    std::fprintf(stderr, "usage: %s NAME [--fixed]\n", argv[0]);
    return 2;
  }
  if (const char* lock = std::getenv("LOOPS_LOCK")) {  // One program at a time uses the GPU.
    flock(open(lock, O_WRONLY | O_CREAT, 0600), LOCK_EX);
  }
  loops.at(argv[1])(fixed);
}
