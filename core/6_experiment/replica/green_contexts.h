#pragma once

#include <vector>

#include "core/3_trace/trace.h"
#include "core/4_scenario/profile/profile.h"

namespace streamscope::replica {

/// Where the kernels of a stream run in a replica.
struct Partition {
  std::uint32_t number = 0;  ///< Of its green context, counted from 1. It is 0 for the whole GPU.
  std::uint32_t sms = 0;
};

/// One for each stream. A scenario's green contexts are whole groups of SMs that do not overlap,
/// and launch no graphs. So a size is rounded down, and a context that cannot be had is left out.
std::vector<Partition> partitionsOf(const Trace& trace, const Profile& machine);

}  // namespace streamscope::replica
