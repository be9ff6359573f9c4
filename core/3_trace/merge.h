#pragma once

#include <span>
#include <vector>

#include "core/3_trace/trace.h"

namespace streamscope {

/// Traces that are not of one job as one, each from its own start and with its own GPUs. It is of
/// no scenario. Throws `Error` if some are simulated and some are not.
Trace merge(std::span<const Trace> traces);

/// The traces of processes that ran at once and share a clock, as one with no `info`. GPUs of the
/// same ordinal are the same GPU, unless `machines` has different numbers for their traces. A
/// process whose number is taken gets the next free one. O(n log n).
Trace interleave(std::vector<Trace> processes, std::span<const std::size_t> machines = {});

}  // namespace streamscope
