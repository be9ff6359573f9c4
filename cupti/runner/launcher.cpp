#include "cupti/runner/launcher.h"

#include <algorithm>
#include <atomic>

#include "core/4_scenario/program/kernel_shape.h"
#include "cupti/runner/cuda_check.h"

namespace streamscope {
namespace {

using program::Kernel;

cudaError_t allowSharedMemory(const void* kernel, std::size_t bytes) {
  return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                              static_cast<int>(bytes));
}

}  // namespace

Launcher::Launcher(const Program& program, const Resources& resources)
    : program_(program),
      resources_(resources),
      mailbox_(allocate({"the runner's mailbox", Memory::Mapped, sizeof(kernels::Mailbox)})),
      flags_(allocate(
          {"the flags", Memory::Mapped, (program.flags.size() + 1) * sizeof(kernels::Flag)})),
      counterCounts_(program.devices, 1) {
  std::vector<cudaDeviceProp> gpus(program.devices);
  for (std::uint32_t device = 0; device < program.devices; ++device) {
    useDevice(device);
    check(cudaGetDeviceProperties(&gpus[device], static_cast<int>(device)),
          "read the GPU's properties");
    for (const void* kernel : {kernels::spin(), kernels::work()}) {
      check(allowSharedMemory(kernel, gpus[device].sharedMemPerBlockOptin), "load the kernels");
    }
  }
  program.forEachCallAndNode([&](const program::Call& call) {
    if (call.is<Kernel>()) {
      plan(call, gpus);
    }
  });
  for (std::uint32_t device = 0; device < program.devices; ++device) {
    counters_.push_back(allocate({"the kernels' counters", Memory::Device,
                                  counterCounts_[device] * sizeof(std::uint32_t), device}));
  }
}

void Launcher::plan(const program::Call& call, const std::vector<cudaDeviceProp>& gpus) {
  const Kernel& kernel = *call.as<Kernel>();
  const std::uint32_t device = program_[call.stream].device;
  if (Nanos& perWave = blocksPerWave_[shapeOf(call)]; perWave == 0) {
    requireSharedMemoryFits(call, gpus[device].sharedMemPerBlockOptin);
    useDevice(device);
    int resident = 0;  // All the kernels have few enough registers for these not to count.
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
              &resident, kernels::spin(), static_cast<int>(kernel.threads), kernel.sharedMemory),
          "work out a kernel's occupancy");
    perWave = Nanos{std::max(resident, 1)} * gpus[device].multiProcessorCount;
  }
  if (kernel.signalled && kernel.blocks > 1) {
    firstCounter_[&call] = counterCounts_[device];
    counterCounts_[device] += kernel.rounds;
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
  kernels::WorkArguments arguments{.duration = static_cast<std::uint64_t>(blockTime(call)),
                                   .rounds = kernel.rounds,
                                   .awaits = address(kernel.awaited),
                                   .signals = address(kernel.signalled)};
  if (const auto first = firstCounter_.find(&call); first != firstCounter_.end()) {
    std::byte* const counters = counters_[program_[call.stream].device].get();
    arguments.blocksDone = reinterpret_cast<std::uint32_t*>(counters) + first->second;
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
  const auto launchWith = [&](const void* function, auto arguments) {
    void* argument = &arguments;
    return cudaLaunchKernel(function, kernel.blocks, kernel.threads, &argument, kernel.sharedMemory,
                            stream);
  };
  if (!kernel.cold || warmUp_) {
    return kernel.onlySpins() ? launchWith(kernels::spin(), blockTime(call))
                              : launchWith(kernels::work(), argumentsOf(call));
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
  return launchWith(function, argumentsOf(call));
}

kernels::Flag* Launcher::address(Index<program::Flag> flag) const {
  return flag ? reinterpret_cast<kernels::Flag*>(flags_.get()) + flag.value() : nullptr;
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
