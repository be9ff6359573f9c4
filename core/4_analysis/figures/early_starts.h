#pragma once

#include <vector>

#include "core/3_trace/trace.h"

namespace streamscope {

/// A kernel with a programmatic dependent launch starts while the one before it is running, and
/// then waits for that to end. The wait is within its measured time, and is no work.
class EarlyStarts {
 public:
  /// O(n).
  explicit EarlyStarts(const Trace& trace);

  /// The kernel that an operation waited for after it had started, if any. O(log n).
  [[nodiscard]] OpId awaitedBy(OpId id) const;
  /// Its time without that wait.
  [[nodiscard]] TimeRange workOf(OpId id) const {
    const OpId awaited = pairs_.empty() ? OpId() : awaitedBy(id);
    return {awaited ? trace_.ops[awaited].end : trace_.ops[id].start, trace_.ops[id].end};
  }

 private:
  void noteIfEarly(OpId id, OpId before);
  void followEdges();

  const Trace& trace_;
  std::vector<std::pair<OpId, OpId>> pairs_;  ///< Each such kernel, and the one that it awaited.
};

}  // namespace streamscope
