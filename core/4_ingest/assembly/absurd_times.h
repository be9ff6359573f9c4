#pragma once

#include <cstddef>
#include <span>

#include "core/4_ingest/assembly/program_trace.h"

namespace streamscope {

/// Tracers sometimes give a time of zero or of another clock, or a duration that has wrapped
/// around. This leaves out each record that ends before it starts or is a month from the bulk. With
/// `isForeign` it also leaves out those that stand alone, far from the rest, as docs/programs.md
/// describes. Then it makes times count from the first. Returns how many it left out. O(n log n).
std::size_t dropAbsurdTimes(std::span<ProcessRecords> processes, bool isForeign);

}  // namespace streamscope
