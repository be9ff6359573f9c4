#pragma once

#include <string_view>

#include "core/2_rules/host_blocking.h"
#include "core/4_scenario/program/program.h"

namespace streamscope {

/// The function that a call is: "cudaMemcpy2DAsync". Empty for what the host does by itself.
std::string_view apiNameOf(const program::Call& call, const Program& program);

/// CUDA's rules of host blocking, applied to a call of a scenario.
HostWait hostWaitOf(const program::Call& call, const Program& program, Certainty certainty);

}  // namespace streamscope
