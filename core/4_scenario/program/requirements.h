#pragma once

#include <cstdint>
#include <functional>

#include "core/1_base/error.h"
#include "core/4_scenario/program/program.h"

namespace streamscope {

/// What decides whether a GPU, real or simulated, can run a program.
struct Abilities {
  std::int64_t computeCapability = 0;  ///< 90 for 9.0.
  Bytes sharedMemoryPerBlock = 0;
  std::int64_t multiprocessors = 0;
  std::int64_t smsForGreenContexts = 0;
  /// How many of a kernel's blocks one SM holds.
  std::function<std::int64_t(const program::Kernel&)> blocksPerSm;
  Fault fault = Fault::Machine;  ///< Of the error if it cannot.
};

/// Throws an `Error` that names the first step or stream of that GPU which it cannot run, and why.
void requireAbilities(const Program& program, std::uint32_t device, const Abilities& gpu);

}  // namespace streamscope
