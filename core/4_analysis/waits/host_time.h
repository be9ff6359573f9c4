#pragma once

#include <vector>

#include "core/3_trace/order/call_facts.h"
#include "core/3_trace/order/dependencies.h"

namespace streamscope {

/// Splits the time that a thread spends outside its launches and waits. A short stretch is
/// dispatch: the code that it takes to make the next call. A long one is other work of the host's.
/// In between, the share of other work grows steadily, so that no length is a cliff.
class HostTime {
 public:
  /// What leads up to one call: first the work, and then the dispatch.
  struct LeadIn {
    /// It takes in the call itself, if that is a minor one.
    TimeRange time;
    Nanos work = 0;

    [[nodiscard]] Nanos dispatch() const { return time.duration() - work; }
  };

  HostTime(const Trace& trace, const Dependencies& graph);

  [[nodiscard]] LeadIn before(CallId id) const;

  /// Whether the call neither issues work, waits, nor manages memory.
  [[nodiscard]] bool isMinor(CallId id) const;

  /// Whether the call allocates or frees memory, or is a `host` step named after such a call.
  [[nodiscard]] bool managesMemory(CallId id) const;

 private:
  const Trace& trace_;
  const Dependencies& graph_;
  std::vector<bool> managesMemory_;  ///< By the name of a call.
  /// Longer in Python than in C++, so it follows from the usual time between two launches.
  Nanos longestDispatch_ = 0;
};

}  // namespace streamscope
