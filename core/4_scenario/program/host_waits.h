#pragma once

#include <cstdint>

#include "core/4_scenario/program/program.h"

namespace streamscope {

/// Races are judged by what CUDA guarantees, and deadlocks by all that it may do.
enum class Certainty : std::uint8_t { Guaranteed, Possible };

/// What a call that is not a sync waits for before it returns.
enum class HostWait : std::uint8_t {
  None,
  EarlierWork,  ///< All that its own work must follow, but not that work itself.
  Completion,   ///< Its own work.
  Device,       ///< All that has been issued to any GPU.
};

/// CUDA's rules for when calls block, from "API synchronization behavior" in its manual.
HostWait hostWaitOf(const program::Call& call, const Program& program, Certainty certainty);

}  // namespace streamscope
