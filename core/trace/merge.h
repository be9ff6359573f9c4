#pragma once

#include <span>

#include "core/trace/trace.h"

namespace streamscope {

/// Several processes' traces as one, each from its own start and with its own GPUs. It is of no
/// scenario. Throws `Error` if some are simulated and some are not.
Trace merge(std::span<const Trace> traces);

}  // namespace streamscope
