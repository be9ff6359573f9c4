#pragma once

#include <vector>

#include "core/4_analysis/findings/finding.h"
#include "core/4_analysis/waits/critical_path.h"

namespace streamscope {

/// At most one of each kind, with the largest saving first. O(n) for each.
std::vector<Finding> findFindings(const Trace& trace, const Dependencies& graph, const Waits& waits,
                                  const CriticalPath& path);

}  // namespace streamscope
