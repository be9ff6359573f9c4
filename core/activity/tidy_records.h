#pragma once

#include <span>

#include "core/activity/records.h"

// What a real program's records need before they can be joined, and a scenario's never do.
namespace streamscope::activity {

/// Gives each record the id that `names` has at the place of its own name's.
void renumberNames(Records& records, std::span<const StringId> names);

/// Takes colours and control characters out of names, so that no report or export has them.
void makeNamesPlain(Records& records);

/// Sorts the calls. One that lies within another on its thread, as the driver's do within the
/// runtime's, gives way to that, and so does all that refers to it.
void flattenCalls(Records& records);

/// Gives each overhead that names no call the one in which it lies. The calls must be sorted.
void attachOverheads(Records& records);

/// Forgets the uses of events that only built a graph. The calls must be sorted.
void dropCaptured(Records& records);

/// Makes ranges of the edges. Those left open are unfinished at `end`.
void pairRangeEdges(Records& records, Nanos end);

/// Takes the ranges of PyTorch's `emit_nvtx` for operators, and their counters off their names.
void recogniseOperators(Records& records);

/// Gives a graph's callbacks their launches, and numbers the nodes of launches that have no
/// numbers. It leaves only edges that lead forward between nodes with work; a graph that cannot be
/// put so has none, and its launches name no graph.
void prepareGraphs(Records& records);

}  // namespace streamscope::activity
