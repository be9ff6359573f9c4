#pragma once

#include <cstddef>

#include "core/3_trace/records/records.h"
#include "core/3_trace/trace.h"

// Work that had not ended when a recording stopped. CUPTI gives it no times at all.
namespace streamscope {

/// Takes for unfinished the untimed work after which its stream did nothing, if the tracer is known
/// to have stopped. For now it starts and ends at that time.
void adoptUnfinished(activity::Records& records, Nanos stoppedAt);

/// Starts each unfinished operation when its turn came. Those whose turn never came are taken out,
/// and counted.
std::size_t placeUnfinished(Trace& trace);

/// A run's time-out ends its spins. This marks all that was running then, and would have gone on.
void markTimedOut(Trace& trace, Nanos timeout);

/// Says what was still running, if anything was.
void warnOfUnfinished(Trace& trace, std::size_t queued);

}  // namespace streamscope
