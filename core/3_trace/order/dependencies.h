#pragma once

#include <cstdint>
#include <tuple>
#include <vector>

#include "core/1_base/packed_list.h"
#include "core/2_rules/cause.h"
#include "core/3_trace/trace.h"

namespace streamscope {

/// What had to come before what in a trace, by CUDA's rules and by the calls that blocked. It knows
/// nothing of contention. Nodes are in the order of issue, and links only lead back. O(n).
class Dependencies {
 public:
  enum class Kind : std::uint8_t {
    Call,    ///< Done when it returns; or at once, if it has a `Return`.
    Return,  ///< Of a call that can block.
    Op,
    WholeGraph,  ///< The call that launched a graph whose nodes were not traced.
    Mark,
    Turn,       ///< Of a call that takes its turn in a stream, with nothing to show for it.
    GraphTurn,  ///< Of the launch of a graph, whose nodes come next.
    Group,      ///< All that it follows, as one.
  };

  struct Node {
    Nanos done = 0;
    std::uint32_t row = 0;  ///< In the table of operations or of marks; or else a call.
    OpId holder;            ///< The operation at whose end it was done, if any.
    /// A prefetch or a wait for a value that it follows. Traces do not say when those end.
    CallId untimed;
    Kind kind = Kind::Call;

    [[nodiscard]] bool isWholeGraph() const { return kind == Kind::WholeGraph; }
    static auto fields(auto& node) {
      return std::tie(node.done, node.row, node.holder, node.untimed, node.kind);
    }
  };
  using NodeId = Index<Node>;

  /// The cause is `Launch` along a thread, and from a call to what it issued.
  struct Link {
    NodeId from;
    Cause cause = Cause::Launch;

    static auto fields(auto& link) { return std::tie(link.from, link.cause); }
  };

  explicit Dependencies(const Trace& trace);

  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  [[nodiscard]] Indices<Node> ids() const { return Indices<Node>(size()); }
  [[gnu::always_inline]] Node operator[](NodeId id) const { return nodes_[id.value()]; }
  [[nodiscard]] PackedList<Link>::Span linksOf(NodeId id) const {
    return links_.span(firstLinks_[id.value()], firstLinks_[id.value() + 1]);
  }
  /// When all that a node follows was done.
  [[nodiscard]] Nanos readyTime(NodeId id) const;

  [[nodiscard]] NodeId nodeOf(OpId op) const { return ops_[op.value()]; }
  [[nodiscard]] NodeId nodeOf(MarkId mark) const { return marks_[mark.value()]; }
  /// The call's last node.
  [[nodiscard]] NodeId nodeOf(CallId call) const { return calls_[call.value()]; }
  /// The node that takes in the host's time before the call.
  [[nodiscard]] NodeId firstNodeOf(CallId call) const {
    return canBlock(call) ? linksOf(nodeOf(call)).back().from : nodeOf(call);
  }
  [[nodiscard]] bool canBlock(CallId call) const {
    return (*this)[nodeOf(call)].kind == Kind::Return;
  }
  /// The one before it on its thread, or else the one that started the thread.
  [[nodiscard]] CallId callBefore(CallId call) const;
  /// A program's thread that issues nothing and waits for nothing, such as a watchdog that polls
  /// events. Nothing follows its calls, and they do not decide when the program ends.
  [[nodiscard]] bool isBystander(ThreadId thread) const { return bystanders_[thread.value()]; }

 private:
  class Builder;

  PackedList<Node> nodes_;
  PackedList<Link> links_;
  PackedList<std::uint32_t> firstLinks_;  ///< Of each node, and then the number of links.
  std::vector<NodeId> ops_;
  std::vector<NodeId> marks_;
  std::vector<NodeId> calls_;
  std::vector<bool> bystanders_;
};

}  // namespace streamscope
