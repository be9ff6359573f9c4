#pragma once

#include "core/4_analysis/job/job.h"
#include "core/4_analysis/waits/waits.h"

namespace streamscope {

/// The waits of the trace's collectives for the last rank to enter them, in the order of the
/// operations. The blocker is that rank's kernel, if the trace has it. O(n log n).
std::vector<Wait> waitsForRanks(const Trace& trace, const Job& job);

}  // namespace streamscope
