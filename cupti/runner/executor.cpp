#include "cupti/runner/executor.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <map>
#include <optional>

#include <unistd.h>

#include "cupti/runner/cuda_check.h"
#include "cupti/runner/kernels.h"
#include "cupti/runner/memory_calls.h"
#include "cupti/tracer/tracer.h"

namespace streamscope {
namespace {

using Clock = std::chrono::steady_clock;

/// How long each block must spin, by call. A kernel's `total_duration` is shared out among the
/// waves in which its grid fills the GPU.
std::vector<Nanos> planKernels(const Program& program) {
  cudaDeviceProp gpu{};
  check(cudaGetDeviceProperties(&gpu, 0), "read the GPU's properties");
  check(cudaFuncSetAttribute(kernels::spin(), cudaFuncAttributeMaxDynamicSharedMemorySize,
                             static_cast<int>(gpu.sharedMemPerBlockOptin)),
        "load the kernels");

  std::map<std::pair<std::uint32_t, std::uint32_t>, int> blocksPerSm;
  std::vector<Nanos> blockTimes(program.calls.size());
  for (std::size_t i = 0; i < program.calls.size(); ++i) {
    const auto* kernel = std::get_if<program::Kernel>(&program.calls[i].action);
    if (kernel == nullptr) {
      continue;
    }
    if (kernel->sharedMemory > gpu.sharedMemPerBlockOptin) {
      throw Error(Fault::Machine,
                  fmt::format("the kernel '{}' asks for {} of shared memory, but a block on this "
                              "GPU can have {}",
                              program.calls[i].label, formatBytes(kernel->sharedMemory),
                              formatBytes(gpu.sharedMemPerBlockOptin)));
    }
    int& resident = blocksPerSm[{kernel->threads, kernel->sharedMemory}];
    if (resident == 0) {
      check(
          cudaOccupancyMaxActiveBlocksPerMultiprocessor(
              &resident, kernels::spin(), static_cast<int>(kernel->threads), kernel->sharedMemory),
          "work out a kernel's occupancy");
    }
    const Nanos perWave = Nanos{std::max(resident, 1)} * gpu.multiProcessorCount;
    const Nanos waves = (kernel->blocks + perWave - 1) / perWave;
    blockTimes[i] = kernel->durationIsTotal ? kernel->duration / waves : kernel->duration;
  }
  return blockTimes;
}

/// Copies the bytes of `from`, row after row, into the rows of `to`.
void copyOnHost(const program::Region& from, const program::Region& to,
                const Resources& resources) {
  for (Bytes done = 0; done < from.bytes();) {
    const auto at = [&](const program::Region& region) {
      return resources.address(region) + done / region.width * region.pitch + done % region.width;
    };
    const Bytes length = std::min(from.width - done % from.width, to.width - done % to.width);
    std::memmove(at(to), at(from), length);
    done += length;
  }
}

}  // namespace

/// The state of one pass through the program.
class Executor::Run {
 public:
  Run(const Executor& executor, const ExecutionOptions& options)
      : executor_(executor),
        resources_(executor.resources_),
        options_(options),
        mailbox_(reinterpret_cast<kernels::Mailbox*>(executor.mailbox_.get())) {
    // Made room for now, so that nothing is allocated between calls, or moves under a callback.
    const auto count = [&]<class Action>(const Action& /*kind*/) {
      return std::ranges::count_if(executor.program_.calls, [](const program::Call& call) {
        return std::holds_alternative<Action>(call.action);
      });
    };
    callbacks_.reserve(count(program::Callback()));
    result_.annotations.hostWork.reserve(count(program::HostWork()));
  }
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  /// After an error, callbacks that point here may still be queued.
  ~Run() {
    if (!finished_) {
      cudaDeviceSynchronize();
    }
  }

  Execution execute() {
    setDeadlines();
    const std::vector<program::Call>& calls = executor_.program_.calls;
    result_.annotations.since = stamp();
    const Clock::time_point start = Clock::now();
    for (position_ = 0; position_ + 1 < calls.size() && !pastDeadline(); ++position_) {
      issue(calls[position_]);
    }
    position_ = calls.size() - 1;
    issue(calls.back());  // The wait for the device, with which every program ends.
    result_.wall = std::chrono::nanoseconds(Clock::now() - start).count();
    finished_ = true;

    result_.timedOut = pastDeadline() || mailbox_->gaveUp != 0;
    result_.annotations.process = ::getpid();
    result_.annotations.thread = ::gettid();
    for (const PendingCallback& callback : callbacks_) {
      result_.annotations.callbacks.push_back(callback.span);
    }
    return std::move(result_);
  }

 private:
  struct PendingCallback {
    const Run* run;
    Nanos duration;
    Annotations::Span span;
  };

  /// The launch that reads the GPU's clock also takes the slow first call after a collection.
  void setDeadlines() {
    *mailbox_ = {};
    void* argument = &mailbox_;
    check(cudaLaunchKernel(kernels::readClock(), 1, 1, &argument, 0, cudaStreamLegacy),
          "launch a kernel");
    check(cudaDeviceSynchronize(), "run a kernel");
    gpuDeadline_ = mailbox_->clock + options_.timeout;
    deadline_ = Clock::now() + std::chrono::nanoseconds(options_.timeout);
  }

  [[nodiscard]] bool pastDeadline() const { return Clock::now() >= deadline_; }
  [[nodiscard]] Nanos stamp() const { return options_.traced ? Tracer::now() : 0; }

  void spinOnHost(Nanos duration) const {
    const std::chrono::nanoseconds wanted(std::min(duration, options_.longestSpin));
    const Clock::time_point end = std::min(Clock::now() + wanted, deadline_);
    while (Clock::now() < end) {
    }
  }

  void issue(const program::Call& call) {
    std::optional<Tracer::Tag> tag;
    if (options_.traced) {
      tag.emplace(position_);
    }
    cudaStream_t stream = call.stream ? resources_.stream(call.stream) : nullptr;
    const cudaError_t status =
        std::visit([&](const auto& action) { return perform(action, stream); }, call.action);
    if (status != cudaSuccess) {
      check(status, fmt::format("run the step '{}'", call.label));
    }
  }

  cudaError_t perform(const program::Kernel& kernel, cudaStream_t stream) {
    const Nanos blockTime = std::min(executor_.blockTimes_[position_], options_.longestSpin);
    kernels::SpinArguments arguments{static_cast<std::uint64_t>(blockTime), gpuDeadline_, mailbox_};
    void* argument = &arguments;
    return cudaLaunchKernel(kernels::spin(), kernel.blocks, kernel.threads, &argument,
                            kernel.sharedMemory, stream);
  }

  cudaError_t perform(const program::Copy& copy, cudaStream_t stream) {
    return issueCopy(copy, resources_, stream);
  }

  cudaError_t perform(const program::Memset& fill, cudaStream_t stream) {
    return issueMemset(fill, resources_, stream);
  }

  cudaError_t perform(const program::Callback& callback, cudaStream_t stream) {
    callbacks_.push_back({this, callback.duration, {.tag = position_}});
    if (callback.addCallback) {
      const auto adapter = [](cudaStream_t, cudaError_t, void* data) { runCallback(data); };
      return cudaStreamAddCallback(stream, adapter, &callbacks_.back(), 0);
    }
    return cudaLaunchHostFunc(stream, runCallback, &callbacks_.back());
  }

  /// CUPTI has no record of a callback's execution, so it times itself.
  static void runCallback(void* data) {
    PendingCallback& callback = *static_cast<PendingCallback*>(data);
    callback.span.time.start = callback.run->stamp();
    callback.run->spinOnHost(callback.duration);
    callback.span.time.end = callback.run->stamp();
  }

  cudaError_t perform(const program::Record& record, cudaStream_t stream) {
    return cudaEventRecord(resources_.event(record.event), stream);
  }

  cudaError_t perform(const program::Wait& wait, cudaStream_t stream) {
    return cudaStreamWaitEvent(stream, resources_.event(wait.event), 0);
  }

  cudaError_t perform(const program::Sync& sync, cudaStream_t stream) {
    if (sync.event) {
      return cudaEventSynchronize(resources_.event(sync.event));
    }
    return stream != nullptr ? cudaStreamSynchronize(stream) : cudaDeviceSynchronize();
  }

  cudaError_t perform(const program::HostWork& work, cudaStream_t /*stream*/) {
    const Nanos start = stamp();
    if (work.duration) {
      spinOnHost(*work.duration);
    } else {
      for (std::size_t i = 0; i < work.accesses.reads.size(); ++i) {
        copyOnHost(work.accesses.reads[i], work.accesses.writes[i], resources_);
      }
    }
    result_.annotations.hostWork.push_back({position_, {start, stamp()}});
    return cudaSuccess;
  }

  const Executor& executor_;
  const Resources& resources_;
  ExecutionOptions options_;
  kernels::Mailbox* mailbox_;
  Clock::time_point deadline_;
  std::uint64_t gpuDeadline_ = 0;
  std::size_t position_ = 0;
  bool finished_ = false;
  std::vector<PendingCallback> callbacks_;
  Execution result_;
};

Executor::Executor(const Program& program, const Resources& resources)
    : program_(program),
      resources_(resources),
      mailbox_(allocate({"the runner's mailbox", Memory::Mapped, sizeof(kernels::Mailbox)})),
      blockTimes_(planKernels(program)) {}

Execution Executor::run(const ExecutionOptions& options) {
  resources_.returnManagedPages();
  return Run(*this, options).execute();
}

}  // namespace streamscope
