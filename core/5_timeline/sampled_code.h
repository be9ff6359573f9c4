#pragma once

#include <map>
#include <vector>

#include "core/3_trace/trace.h"
#include "core/5_timeline/slice_row.h"

// What the host's threads were seen to be doing, in terms of the user's own code.
namespace streamscope {

/// A slice for each stretch that a thread spent in one of the user's functions. Its id is that of
/// a sample at the line that took most of the stretch. Only threads that have any are there.
std::map<ThreadId, SliceRow> sampledCodeOf(const Trace& trace);

struct SampledLine {
  SampleId sample;  ///< The first at that line.
  Nanos time = 0;
};

/// The lines of the slice with that id and that time, the longest first.
std::vector<SampledLine> linesOf(const Trace& trace, SampleId slice, TimeRange time);

}  // namespace streamscope
