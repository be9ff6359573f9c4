#pragma once

#include "core/3_trace/trace.h"

namespace streamscope {

/// CUPTI names no launch for the work within a graph's conditional nodes, or else an earlier launch
/// of the same graph. This gives all such work in a program's trace to the launch that was running.
/// O(n) if there is none, and else O(n log n).
void adoptGraphWork(Trace& trace);

}  // namespace streamscope
