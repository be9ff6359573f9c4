#pragma once

#include <cstdint>
#include <span>
#include <tuple>

#include "core/3_trace/order/dependencies.h"

namespace streamscope {

enum class Evidence : std::uint8_t {
  Rule,      ///< CUDA guarantees it.
  Inferred,  ///< The timing and the records point to it.
  None,
};
constexpr auto enumNames(Evidence /*tag*/) {
  return makeNames("rule", "inferred", "none");
}

/// A stretch of time in which one thing held an operation or a host call.
struct Wait {
  TimeRange time;
  std::uint32_t waiter = 0;  ///< The operation, or the call.
  OpId blocker;              ///< The last operation to hold it, if any did.
  /// The call that is to blame instead, or through which the blocker held it: a wait for an event,
  /// a prefetch, or the last call of another thread.
  CallId through;
  Cause cause = Cause::Unknown;
  Evidence evidence = Evidence::None;

  /// The callback thread's time to wake is a callback's usual delay, and not why it came late.
  [[nodiscard]] bool isWakeUp() const {
    return cause == Cause::CallbackThread && !blocker && !through;
  }
  static auto fields(auto& wait) {
    return std::tie(wait.time.start, wait.time.end, wait.waiter, wait.blocker, wait.through,
                    wait.cause, wait.evidence);
  }
};

/// A wait that the timing points to. Its waiter is still to be set.
constexpr Wait inferredWait(Cause cause, TimeRange time, OpId blocker = {}, CallId through = {}) {
  return {time, 0, blocker, through, cause, Evidence::Inferred};
}

using WaitSpan = PackedList<Wait>::Span;

/// Why each operation started when it did, and what each call that blocked waited for.
struct Waits {
  /// Of each operation in turn, in order of time. They cover all from its call's start to its own,
  /// and there is always one. After those come its waits once it has started: for the kernel
  /// before it, if it is a dependent launch, for pages of managed memory, and for other ranks.
  PackedList<Wait> ofOps;
  PackedList<std::uint32_t> firstOfOp;  ///< Its last entry is the number of waits.
  PackedList<Wait> ofCalls;             ///< In the order of the calls.

  [[nodiscard]] WaitSpan of(OpId op) const {
    return ofOps.span(firstOfOp[op.value()], firstOfOp[op.value() + 1]);
  }
  /// O(log n).
  [[nodiscard]] WaitSpan of(CallId call) const;

  /// The last thing that released it: its cause.
  [[nodiscard]] Wait releaseOf(OpId op) const {
    const WaitSpan all = of(op);
    const Wait last = all.back();
    const bool cameLater = last.isWakeUp() || last.cause == Cause::OtherRank;
    return cameLater && all.size() > 1 ? all.end()[-2] : last;
  }
  [[nodiscard]] Nanos totalOf(OpId op) const;
};

/// From the trace's evidence alone; docs/analysis.md gives the reasoning. O(n log n).
Waits findWaits(const Trace& trace, const Dependencies& graph);

class Contention;
/// The same, with the trace's `Contention`. `forRanks` are added as they are, and must be in the
/// order of their operations.
Waits findWaits(const Trace& trace, const Dependencies& graph, Contention contention,
                std::span<const Wait> forRanks);

}  // namespace streamscope
