#pragma once

#include <algorithm>
#include <cstdint>

#include "core/1_base/units.h"

// Sizes that are the same on every NVIDIA GPU.
namespace streamscope {

/// Numbers of hardware queues, which CUDA_DEVICE_MAX_CONNECTIONS sets.
inline constexpr std::uint32_t kUsualConnections = 8;
inline constexpr std::uint32_t kMostConnections = 32;

/// What a block may use without its kernel asking CUDA for more.
inline constexpr std::uint32_t kDefaultSharedMemory = 48 << 10;

inline constexpr std::uint32_t kWarp = 32;

/// Every GPU that has green contexts can make them of groups of so many SMs.
inline constexpr std::uint32_t kSmsInGroup = 8;

/// The most blocks in a cluster that every GPU with clusters allows.
inline constexpr std::uint32_t kLargestCluster = 8;

/// A stand-in for the shape of the kernel with which CUDA copies or fills device memory.
inline constexpr std::uint32_t kBuiltInThreads = 512;
constexpr std::uint32_t builtInBlocks(Bytes bytes) {
  constexpr Bytes kBytesPerBlock = 32 << 10;
  constexpr Bytes kMostBlocks = 4096;
  return static_cast<std::uint32_t>(std::clamp<Bytes>(bytes / kBytesPerBlock, 1, kMostBlocks));
}

}  // namespace streamscope
