#pragma once

#include "core/trace/trace.h"

namespace streamscope {

/// The operations, calls, overheads and ranges that touch `range`, whole and at their own times,
/// with the calls that issued them and the records that their waits are bound to. Rows are numbered
/// afresh, and a warning says that it is an excerpt.
Trace excerpt(const Trace& trace, TimeRange range);

}  // namespace streamscope
