#pragma once

#include <cstdint>
#include <optional>

#include "core/2_rules/cause.h"
#include "core/2_rules/cuda_functions.h"
#include "core/2_rules/cuda_terms.h"

// When a call blocks the calling thread. The guarantees are those of "API synchronization behavior"
// in CUDA's manual, and the usual behaviour was measured.
namespace streamscope {

/// What decides whether a call blocks, besides its function.
struct Circumstances {
  CopyDirection direction = CopyDirection::Unknown;
  Memory from = Memory::Unknown;
  Memory to = Memory::Unknown;
  /// CUDA_LAUNCH_BLOCKING is set.
  bool launchesBlock = false;
  /// The call frees memory from `cudaMallocAsync`.
  bool freesPoolMemory = false;
};

/// Whether the driver moves the data through a pinned buffer of its own.
constexpr bool isPageableTransfer(CopyDirection direction, Memory from, Memory to) {
  return (direction == CopyDirection::HostToDevice && from == Memory::Pageable) ||
         (direction == CopyDirection::DeviceToHost && to == Memory::Pageable);
}

/// Why a call can block, if it can.
constexpr std::optional<Cause> reasonToBlock(const CudaFunction& function,
                                             const Circumstances& call) {
  if (function.isSync()) {
    return Cause::Sync;
  }
  if (function.waitsFor == WaitsFor::DeviceImplicitly) {
    return call.freesPoolMemory ? std::nullopt : std::optional(Cause::ImplicitSync);
  }
  if (isPageableTransfer(call.direction, call.from, call.to)) {
    return Cause::PageableCopy;
  }
  if (function.waitsFor == WaitsFor::OwnWork || call.direction == CopyDirection::HostToHost) {
    return Cause::BlockingCopy;
  }
  if (call.launchesBlock && function.issues != Issues::Copy) {
    return Cause::LaunchBlocking;
  }
  return std::nullopt;
}

/// Whether a function can block with some arguments, when CUDA_LAUNCH_BLOCKING is not set.
constexpr bool canEverBlock(const CudaFunction& function) {
  return function.waitsFor != WaitsFor::Nothing || function.issues == Issues::Copy;
}

/// Races are judged by what CUDA guarantees, and deadlocks by all that it can do. The simulator
/// does what the driver usually does.
enum class Certainty : std::uint8_t { Guaranteed, Usual, Possible };

/// What a call that is not a sync waits for before it returns.
enum class HostWait : std::uint8_t {
  None,
  EarlierWork,  ///< Everything that its own work must follow, but not that work itself.
  Completion,   ///< Its own work.
  Device,       ///< Everything that has been issued to any GPU.
};

HostWait hostWaitOf(const CudaFunction& function, const Circumstances& call, Certainty certainty);

}  // namespace streamscope
