#include "core/4_scenario/program/kernel_shape.h"

namespace streamscope {

Nanos spinOfBlock(const program::Kernel& kernel, std::int64_t blocksPerWave) {
  const std::int64_t waves = (kernel.blocks + blocksPerWave - 1) / blocksPerWave;
  return kernel.durationIsTotal ? kernel.duration / (waves * kernel.rounds) : kernel.duration;
}

}  // namespace streamscope
