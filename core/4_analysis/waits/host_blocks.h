#pragma once

#include <vector>

#include "core/4_analysis/waits/contention.h"

namespace streamscope {

/// What the calls that blocked waited for, in the order of the calls.
std::vector<Wait> findHostBlocks(const Trace& trace, const Dependencies& graph,
                                 Contention& contention);

}  // namespace streamscope
