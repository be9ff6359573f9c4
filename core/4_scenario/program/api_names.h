#pragma once

#include <string_view>

#include "core/4_scenario/program/program.h"

namespace streamscope {

/// The function that a call is: "cudaMemcpy2DAsync". Empty for what the host does by itself.
std::string_view apiNameOf(const program::Call& call, const Program& program);

}  // namespace streamscope
