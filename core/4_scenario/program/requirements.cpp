#include "core/4_scenario/program/requirements.h"

#include "core/1_base/error.h"

namespace streamscope {
namespace {

void requireKernelFits(const program::Call& call, const Program& program, const Abilities& gpu) {
  constexpr std::int64_t kHopper = 90;
  const program::Kernel& kernel = *call.as<program::Kernel>();
  if (kernel.sharedMemory > gpu.sharedMemoryPerBlock) {
    throw Error(gpu.fault,
                "the kernel '{}' asks for {} of shared memory, but a block on this GPU can have {}",
                call.label, formatBytes(kernel.sharedMemory),
                formatBytes(gpu.sharedMemoryPerBlock));
  }
  if ((kernel.cluster > 1 || kernel.dependence != program::Dependence::Ordinary) &&
      gpu.computeCapability < kHopper) {
    throw Error(gpu.fault,
                "the kernel '{}' {}, which needs compute capability 9.0, as on an H100; this GPU "
                "has {}.{}",
                call.label, kernel.cluster > 1 ? "has clusters" : "is a dependent launch",
                gpu.computeCapability / 10, gpu.computeCapability % 10);
  }
  if (kernel.cooperative) {
    const Index<program::GreenContext> green = program[call.stream].greenContext;
    const std::int64_t room =
        gpu.blocksPerSm(kernel) * (green ? program[green].sms : gpu.multiprocessors);
    if (kernel.blocks > room) {
      throw Error(gpu.fault,
                  "the cooperative kernel '{}' has {} blocks, but {} holds only {} of them at once",
                  call.label, kernel.blocks, green ? "its green context" : "this GPU", room);
    }
  }
}

}  // namespace

void requireAbilities(const Program& program, std::uint32_t device, const Abilities& gpu) {
  std::int64_t sms = 0;
  for (const program::GreenContext& context : program.greenContexts) {
    sms += context.device == device ? context.sms : 0;
    if (sms > gpu.smsForGreenContexts) {
      throw Error(gpu.fault,
                  "with '{}' the green contexts need {} SMs, but this GPU can give them only {} of "
                  "its {}",
                  context.name, sms, gpu.smsForGreenContexts, gpu.multiprocessors);
    }
  }
  program.forEachCallAndNode([&](const program::Call& call) {
    if (call.is<program::Kernel>() && program[call.stream].device == device) {
      requireKernelFits(call, program, gpu);
    }
  });
}

}  // namespace streamscope
