#pragma once

#include "core/3_trace/records/records.h"
#include "core/3_trace/trace.h"

namespace streamscope {

/// Sets `Op::collective` from the names of a program's kernels, where it is not set. O(n).
void recogniseCollectives(Trace& trace);

/// Recognises the collectives in the trace of one process, and adds what `records` say of them.
/// O(n log n).
void addCollectives(const activity::Records& records, Trace& trace);

}  // namespace streamscope
