#include "core/4_scenario/program/kernel_shape.h"

#include "core/1_base/error.h"

namespace streamscope {

Nanos spinOfBlock(const program::Kernel& kernel, std::int64_t blocksPerWave) {
  const std::int64_t waves = (kernel.blocks + blocksPerWave - 1) / blocksPerWave;
  return kernel.durationIsTotal ? kernel.duration / (waves * kernel.rounds) : kernel.duration;
}

void requireSharedMemoryFits(const program::Call& call, Bytes most) {
  if (const Bytes wanted = call.as<program::Kernel>()->sharedMemory; wanted > most) {
    throw Error(Fault::Machine,
                "the kernel '{}' asks for {} of shared memory, but a block on this GPU "
                "can have {}",
                call.label, formatBytes(wanted), formatBytes(most));
  }
}

}  // namespace streamscope
