#pragma once

#include <span>

#include "core/3_trace/records/records.h"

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

/// Makes ranges of the edges. Those left open are unfinished at `end`.
void pairRangeEdges(Records& records, Nanos end);

/// Takes the ranges of PyTorch's `emit_nvtx` for operators, and their counters off their names.
void recogniseOperators(Records& records);

/// Numbers the nodes of graphs so that each edge leads forward, and leaves only the edges between
/// nodes that have records. Where the edges are not known, it numbers a launch's work by its start.
void prepareGraphs(Records& records);

}  // namespace streamscope::activity
