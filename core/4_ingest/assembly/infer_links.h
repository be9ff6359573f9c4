#pragma once

#include <cstddef>

#include "core/3_trace/trace.h"

namespace streamscope {

struct LinkCounts {
  std::size_t missing = 0;   ///< Waits and syncs that did not say what they were for.
  std::size_t inferred = 0;  ///< Missing links that were inferred from the timing.
};

/// Completes one process's trace where its waits and its stream syncs do not say what they waited
/// for. A link is made only if something was held up, and went on just as other work ended after
/// which an event was recorded, or can have been if the trace shows no record at all. It is marked
/// as inferred. O(n log n).
LinkCounts inferLinks(Trace& trace);

}  // namespace streamscope
