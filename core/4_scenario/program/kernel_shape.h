#pragma once

#include <cstdint>

#include "core/2_rules/gpu_limits.h"
#include "core/4_scenario/program/program.h"

// What a kernel's fields mean on a particular GPU, for the runner and the simulator.
namespace streamscope {

/// How long each block spins in each round. A `total_duration` is shared out among the rounds, and
/// among the waves in which the grid fills the GPU.
Nanos spinOfBlock(const program::Kernel& kernel, std::int64_t blocksPerWave);

}  // namespace streamscope
