#pragma once

#include "core/3_trace/records/records.h"

namespace streamscope::activity {

/// A thread that repeats a query until the answer is yes waits just as in a sync. This makes one
/// call of each such run of queries. The calls must be sorted.
void foldPolls(Records& records);

}  // namespace streamscope::activity
