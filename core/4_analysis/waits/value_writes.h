#pragma once

#include <map>
#include <optional>

#include "core/3_trace/order/call_facts.h"
#include "core/3_trace/order/dependencies.h"

namespace streamscope {

/// The values that streams have written so far. No trace says where, so only the timing ties one to
/// a wait.
class ValueWrites {
 public:
  struct Write {
    Nanos time = 0;
    OpId after;  ///< The operation that it followed in its stream.
  };

  ValueWrites(const Trace& trace, const Dependencies& graph) : graph_(graph), functions_(trace) {}

  /// For every node that is no operation, in order.
  void pass(Dependencies::NodeId id) {
    if (const Dependencies::Node node = graph_[id];
        node.kind == Dependencies::Kind::Turn && node.holder &&
        functions_[CallId(node.row)].issues == Issues::ValueWrite) {
      writes_.emplace(node.done, node.holder);
    }
  }

  /// The last from `from` to `to`, both included. O(log n).
  [[nodiscard]] std::optional<Write> lastBetween(Nanos from, Nanos to) const {
    const auto next = writes_.upper_bound(to);
    if (next == writes_.begin() || std::prev(next)->first < from) {
      return std::nullopt;
    }
    return Write{std::prev(next)->first, std::prev(next)->second};
  }

 private:
  const Dependencies& graph_;
  CalledFunctions functions_;
  std::map<Nanos, OpId> writes_;
};

}  // namespace streamscope
