#pragma once

#include "core/3_trace/renumbering.h"

namespace streamscope {

struct Excerpt {
  Trace trace;
  Renumbering ids;  ///< Where the rows of the whole trace are in it.
};

/// The operations, calls, overheads and ranges that touch `range`, whole and at their own times,
/// with the calls that issued them and the records that link them. It holds no name that these do
/// not use, and so not the scenario either. A warning says that it is an excerpt.
Excerpt excerpt(const Trace& trace, TimeRange range);

/// All that one process of a program did, at its own times. O(n) in the whole trace.
Trace traceOfProcess(const Trace& trace, std::uint32_t process);

}  // namespace streamscope
