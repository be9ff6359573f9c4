#pragma once

#include <vector>

#include "core/3_trace/order/dependencies.h"

namespace streamscope {

/// For each mark, the time from its stream reaching it to its stream going past it. The two differ
/// only for a wait that had to wait.
///
/// These are derived, not measured: a stream reaches a mark once the mark is issued and all that
/// CUDA orders before it has ended, and passes a wait once its record is reached. O(ops + marks).
std::vector<TimeRange> markTimes(const Trace& trace, const Dependencies& graph);

/// For each operation, when all that CUDA orders before it had ended.
std::vector<Nanos> turnTimes(const Trace& trace);

}  // namespace streamscope
