#include "cupti/runner/launcher.h"

#include <algorithm>
#include <array>
#include <atomic>

#include <cuda_runtime.h>

#include "core/4_scenario/codegen/snippets/driver.cuh"
#include "core/4_scenario/codegen/snippets/launch.cuh"
#include "core/4_scenario/codegen/snippets/values.cuh"
#include "core/4_scenario/program/kernel_shape.h"
#include "cupti/runner/cuda_check.h"

namespace streamscope {
namespace {

using program::Kernel;

cudaError_t allowSharedMemory(const void* kernel, std::size_t bytes) {
  return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                              static_cast<int>(bytes));
}

constexpr std::size_t kRelayWords = 2;

void loadKernels(std::uint32_t device) {
  useDevice(device);
  for (const void* kernel : {kernels::spin(), kernels::work()}) {
    check(allowSharedMemory(kernel, attributeOf(device, cudaDevAttrMaxSharedMemoryPerBlockOptin)),
          "load the kernels");
  }
}

cudaError_t launchKernel(const void* function, const Kernel& kernel, void* argument,
                         cudaStream_t stream) {
  if (!kernel.hasAttributes()) {
    return cudaLaunchKernel(function, kernel.blocks, kernel.threads, &argument, kernel.sharedMemory,
                            stream);
  }
  std::array<cudaLaunchAttribute, 3> attributes{};
  cudaLaunchConfig_t config{kernel.blocks, kernel.threads, kernel.sharedMemory, stream,
                            attributes.data()};
  for (const auto& [applies, attribute] :
       {std::pair(kernel.dependence != program::Dependence::Ordinary, dependentLaunch()),
        std::pair(kernel.cluster > 1, inClustersOf(kernel.cluster)),
        std::pair(kernel.cooperative, cooperativeLaunch())}) {
    if (applies) {
      attributes.at(config.numAttrs++) = attribute;
    }
  }
  return cudaLaunchKernelExC(&config, function, &argument);
}

}  // namespace

/// All the kernels have few enough registers for these not to count.
std::int64_t Launcher::blocksPerSm(const Kernel& kernel, std::uint32_t device) {
  loadKernels(device);
  int resident = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
            &resident, kernels::spin(), static_cast<int>(kernel.threads), kernel.sharedMemory),
        "work out a kernel's occupancy");
  return std::max(resident, 1);
}

Launcher::Launcher(const Program& program, const Resources& resources)
    : program_(program),
      resources_(resources),
      mailbox_(allocate({"the runner's mailbox", Memory::Mapped, sizeof(kernels::Mailbox)})),
      flags_(allocate(
          {"the flags", Memory::Mapped, (program.flags.size() + 1) * sizeof(kernels::Flag)})),
      counterCounts_(program.devices, 1) {
  for (std::uint32_t device = 0; device < program.devices; ++device) {
    loadKernels(device);
  }
  program.forEachCallAndNode([&](const program::Call& call) {
    if (call.is<Kernel>()) {
      plan(call);
    }
  });
  for (std::uint32_t device = 0; device < program.devices; ++device) {
    counters_.push_back(allocate({"the kernels' counters", Memory::Device,
                                  counterCounts_[device] * sizeof(std::uint32_t), device}));
  }
}

void Launcher::plan(const program::Call& call) {
  const Kernel& kernel = *call.as<Kernel>();
  const std::uint32_t device = program_[call.stream].device;
  if (Nanos& perWave = blocksPerWave_[shapeOf(call)]; perWave == 0) {
    perWave = blocksPerSm(kernel, device) * attributeOf(device, cudaDevAttrMultiProcessorCount);
  }
  if ((kernel.signalled || kernel.relays) && kernel.blocks > 1) {
    firstCounter_[&call] = counterCounts_[device];
    counterCounts_[device] += kRelayWords + kernel.rounds;
  }
}

Launcher::Shape Launcher::shapeOf(const program::Call& call) const {
  return {program_[call.stream].device, call.as<Kernel>()->threads,
          call.as<Kernel>()->sharedMemory};
}

Nanos Launcher::blockTime(const program::Call& call) const {
  const Kernel& kernel = *call.as<Kernel>();
  return kernel.durationIsTotal ? spinOfBlock(kernel, blocksPerWave_.at(shapeOf(call)))
                                : kernel.duration;
}

void Launcher::startRun(Nanos timeout, Nanos longestSpin, bool warmUp) {
  warmUp_ = warmUp;
  std::fill_n(reinterpret_cast<kernels::Flag*>(flags_.get()), program_.flags.size(),
              kernels::Flag{});
  kernels::RunLimits limits{static_cast<std::uint64_t>(timeout),
                            static_cast<std::uint64_t>(longestSpin), warmUp,
                            reinterpret_cast<kernels::Mailbox*>(mailbox_.get())};
  *limits.mailbox = {};
  void* argument = &limits;
  // This launch also takes the slow first call after the tracer's collection.
  for (std::uint32_t device = program_.devices; device-- > 0;) {
    useDevice(device);
    check(cudaLaunchKernel(kernels::startRun(), 1, 1, &argument, 0, cudaStreamLegacy),
          "launch a kernel");
    check(cudaDeviceSynchronize(), "run a kernel");
  }
}

kernels::WorkArguments Launcher::argumentsOf(const program::Call& call) const {
  const Kernel& kernel = *call.as<Kernel>();
  const auto rangeOf = [&](const program::Region& region) {
    return kernels::Range{resources_.address(region), region.width, region.rows, region.pitch};
  };
  kernels::WorkArguments arguments{
      .duration = static_cast<std::uint64_t>(blockTime(call)),
      .prologue = static_cast<std::uint64_t>(kernel.prologue),
      .trigger = kernel.trigger.value_or(-1),
      .waitsForPrimary = kernel.dependence == program::Dependence::Waits,
      .rounds = kernel.rounds,
      .awaits = address(kernel.awaited),
      .signals = address(kernel.signalled)};
  if (const auto first = firstCounter_.find(&call); first != firstCounter_.end()) {
    std::byte* const counters = counters_[program_[call.stream].device].get();
    std::uint32_t* const own = reinterpret_cast<std::uint32_t*>(counters) + first->second;
    arguments.relay = kernel.relays ? own : nullptr;
    arguments.blocksDone = own + kRelayWords;
  }
  if (kernel.loads) {
    arguments.loads = rangeOf(program_[kernel.loads]);
  }
  if (kernel.streamsMemory) {
    const auto& [reads, writes] = kernel.accesses;
    arguments.reads = static_cast<std::uint16_t>(reads.size());
    arguments.writes = static_cast<std::uint16_t>(writes.size());
    std::ranges::transform(writes, std::ranges::transform(reads, arguments.regions, rangeOf).out,
                           rangeOf);
  }
  return arguments;
}

cudaError_t Launcher::launch(const program::Call& call, cudaStream_t stream) {
  const Kernel& kernel = *call.as<Kernel>();
  const auto start = [&](const void* function, auto arguments) {
    return launchKernel(function, kernel, &arguments, stream);
  };
  if (!kernel.cold || warmUp_) {
    return kernel.onlySpins() ? start(kernels::spin(), blockTime(call))
                              : start(kernels::work(), argumentsOf(call));
  }
  static std::atomic<std::size_t> coldUsed = 0;  // A kernel stays loaded for the whole process.
  const std::size_t which = coldUsed++;
  if (which >= limits::kColdKernels) {
    throw Error(Fault::Machine, "the GPU worker has no kernel left that is not loaded yet");
  }
  const void* const function = kernels::unusedWork(which);
  if (kernel.sharedMemory > kDefaultSharedMemory) {
    check(allowSharedMemory(function, kernel.sharedMemory), "load a kernel");
  }
  return start(function, argumentsOf(call));
}

kernels::Flag* Launcher::address(Index<program::Flag> flag) const {
  return flag ? reinterpret_cast<kernels::Flag*>(flags_.get()) + flag.value() : nullptr;
}

std::uint32_t& Launcher::wordOf(Index<program::Flag> flag) const {
  return program_[flag].isSignalledByHost ? address(flag)->byHost : address(flag)->byDevice;
}

cudaError_t Launcher::issue(const program::WaitValue& wait, cudaStream_t stream) const {
  return waitForValue(stream, &wordOf(wait.flag), warmUp_ ? 0 : wait.count);
}

cudaError_t Launcher::issue(const program::WriteValue& write, cudaStream_t stream) const {
  return writeValue(stream, &wordOf(write.flag), write.count);
}

void Launcher::releaseStreams() const {
  for (const auto flag : Indices<program::Flag>(program_.flags.size())) {
    std::atomic_ref(wordOf(flag)) = limits::kExpandedSteps;
  }
}

void Launcher::signal(Index<program::Flag> flag) const {
  ++std::atomic_ref(address(flag)->byHost);
}

bool Launcher::hasReached(Index<program::Flag> flag, std::uint32_t count) const {
  kernels::Flag& value = *address(flag);
  return warmUp_ || std::atomic_ref(value.byHost) + std::atomic_ref(value.byDevice) >= count;
}

bool Launcher::gaveUp() const {
  return reinterpret_cast<const kernels::Mailbox*>(mailbox_.get())->gaveUp != 0;
}

}  // namespace streamscope
