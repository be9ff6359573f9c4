#pragma once

#include <algorithm>
#include <cstdint>

#include "core/scenario/program.h"

// What a kernel's fields mean on a particular GPU, for the runner, the simulator and the analysis.
namespace streamscope {

/// What a block may use without its kernel asking CUDA for more.
inline constexpr std::uint32_t kDefaultSharedMemory = 48 << 10;

inline constexpr std::uint32_t kWarp = 32;

/// A stand-in for the shape of the kernel with which CUDA copies or fills device memory.
inline constexpr std::uint32_t kBuiltInThreads = 512;
constexpr std::uint32_t builtInBlocks(Bytes bytes) {
  constexpr Bytes kBytesPerBlock = 32 << 10;
  constexpr Bytes kMostBlocks = 4096;
  return static_cast<std::uint32_t>(std::clamp<Bytes>(bytes / kBytesPerBlock, 1, kMostBlocks));
}

/// How long each block spins in each round. A `total_duration` is shared out among the rounds, and
/// among the waves in which the grid fills the GPU.
Nanos spinOfBlock(const program::Kernel& kernel, std::int64_t blocksPerWave);

/// Throws `Error` if `call`, a kernel, wants more shared memory for a block than `most`.
void requireSharedMemoryFits(const program::Call& call, Bytes most);

}  // namespace streamscope
