#pragma once

#include "core/4_analysis/findings/finding.h"
#include "core/4_analysis/loop/loop.h"
#include "core/4_analysis/waits/idle.h"

namespace streamscope {

/// At most one of each kind. Those of the steady state come first, and then the largest saving.
/// O(n) for each.
std::vector<Finding> findFindings(const Trace& trace, const Dependencies& graph, const Waits& waits,
                                  const CriticalPath& path, const HostTime& host,
                                  const PackedList<Idle>& idle, const std::optional<Loop>& loop);

}  // namespace streamscope
