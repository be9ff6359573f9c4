#pragma once

#include <vector>

#include "core/analysis/waits.h"

namespace streamscope {

/// The chain of work, on the host and on the GPUs, that each waited for the one before and together
/// took the whole wall time. It follows contention as well as CUDA's rules.
struct CriticalPath {
  struct Piece {
    TimeRange time;
    OpId op;                      ///< The operation that ran, or waited, or had just ended;
    CallId call;                  ///< or else the call.
    Cause cause = Cause::Finish;  ///< By which this stretch held up what came next.
    bool running = false;         ///< Within the operation's or the call's own time.
  };

  std::vector<Piece> pieces;  ///< In order, from the trace's start to its end with no gap.
  ByCause<Nanos> byCause;     ///< These add up to the wall time.

  /// Those that ran on it, in order.
  [[nodiscard]] std::vector<OpId> operations() const;
};

/// O(n).
CriticalPath findCriticalPath(const Trace& trace, const Dependencies& graph, const Waits& waits);

/// The causes with any time, longest first.
std::vector<std::pair<Cause, Nanos>> longestFirst(const ByCause<Nanos>& times);

}  // namespace streamscope
