#pragma once

#include <map>
#include <optional>

#include "core/3_trace/order/call_facts.h"
#include "core/3_trace/order/dependencies.h"
#include "core/3_trace/order/tolerances.h"

namespace streamscope {

/// The values that streams have written so far. No trace says where, so only the timing ties one to
/// a wait.
class ValueWrites {
 public:
  ValueWrites(const Trace& trace, const Dependencies& graph) : graph_(graph), functions_(trace) {}

  /// For every node that is no operation, in order.
  void pass(Dependencies::NodeId id) {
    if (const Dependencies::Node node = graph_[id];
        node.kind == Dependencies::Kind::Turn && node.holder &&
        functions_[CallId(node.row)].issues == Issues::ValueWrite) {
      writes_.emplace(node.done, node.holder);
    }
  }

  /// The operation after which a value was written just before `time`, if any. O(log n).
  [[nodiscard]] OpId justBefore(Nanos time) const {
    const auto next = writes_.upper_bound(time + kClockSkew);
    return next != writes_.begin() && std::prev(next)->first >= time - kHandOver
               ? std::prev(next)->second
               : OpId();
  }

  /// When the last value within `time` was written. O(log n).
  [[nodiscard]] std::optional<Nanos> lastIn(TimeRange time) const {
    const auto next = writes_.upper_bound(time.end);
    return next != writes_.begin() && std::prev(next)->first >= time.start
               ? std::optional(std::prev(next)->first)
               : std::nullopt;
  }

 private:
  const Dependencies& graph_;
  CalledFunctions functions_;
  std::map<Nanos, OpId> writes_;
};

}  // namespace streamscope
