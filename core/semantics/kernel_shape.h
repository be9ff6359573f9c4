#pragma once

#include <cstdint>

#include "core/scenario/program.h"

// What a kernel's fields mean on a particular GPU, for the runner and the simulator alike.
namespace streamscope {

/// What a block may use without its kernel asking CUDA for more.
inline constexpr std::uint32_t kDefaultSharedMemory = 48 << 10;

/// How long each block spins in each round. A `total_duration` is shared out among the rounds, and
/// among the waves in which the grid fills the GPU.
Nanos spinOfBlock(const program::Kernel& kernel, std::int64_t blocksPerWave);

/// Throws `Error` if `call`, a kernel, wants more shared memory for a block than `most`.
void requireSharedMemoryFits(const program::Call& call, Bytes most);

}  // namespace streamscope
