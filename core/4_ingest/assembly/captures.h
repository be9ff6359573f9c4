#pragma once

#include <cstddef>

#include "core/3_trace/records/records.h"

// Calls that only add to a graph look like those that do something. The calls must be sorted.
namespace streamscope::activity {

/// Forgets the uses of events that only built a graph. The recorder marks those. Other tracers do
/// not say which stream is being captured, so there they are the ones that nothing bears out, made
/// during a capture by a thread that began or ended it and issued no real work meanwhile.
void dropCaptured(Records& records);

/// The launches outside any capture that have no work, and cannot simply have been still to run
/// when the trace ended. Call it after `prepareGraphs`.
std::size_t countLostLaunches(const Records& records);

}  // namespace streamscope::activity
