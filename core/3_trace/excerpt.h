#pragma once

#include <vector>

#include "core/3_trace/trace.h"

namespace streamscope {

struct Excerpt {
  Trace trace;
  /// By their ids in the whole trace: those that they have here, or none.
  std::vector<OpId> ops;
  std::vector<CallId> calls;

  [[nodiscard]] OpId idOf(OpId id) const { return id ? ops[id.value()] : id; }
  [[nodiscard]] CallId idOf(CallId id) const { return id ? calls[id.value()] : id; }
};

/// The operations, calls, overheads and ranges that touch `range`, whole and at their own times,
/// with the calls that issued them and the records that link them. It holds no name that these do
/// not use, and so not the scenario either. A warning says that it is an excerpt.
Excerpt excerpt(const Trace& trace, TimeRange range);

}  // namespace streamscope
