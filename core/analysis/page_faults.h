#pragma once

#include <vector>

#include "core/analysis/contention.h"

namespace streamscope {

/// The kernels' stalls on page faults, in the order of the kernels and then of time. A fault's
/// record names no kernel, so a run of faults is put down to the kernel that started as it began,
/// or was alone then, and what that leaves to the kernel that ended with it.
std::vector<Wait> findFaultStalls(const Trace& trace, Contention& contention);

}  // namespace streamscope
