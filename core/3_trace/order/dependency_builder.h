#pragma once

#include <map>
#include <optional>

#include "core/2_rules/stream_order.h"
#include "core/3_trace/order/call_facts.h"
#include "core/3_trace/order/dependencies.h"
#include "core/3_trace/order/tolerances.h"

namespace streamscope {

/// Goes through the calls in order. A node's links are added first, and then the node.
class Dependencies::Builder {
 public:
  Builder(const Trace& trace, Dependencies& graph);

  void run();

 private:
  /// The last work of some streams. Each stream is linked only if it has had more since.
  struct Frontier {
    NodeId group;
    std::vector<StreamId> changed;
  };
  /// Of one process: a sync or a load waits for no other's work.
  struct DeviceState {
    Frontier all;
    Frontier blocking;  ///< What a sync of the legacy stream waits for.
    NodeId load;        ///< What the latest lazy load waited for.
    std::optional<std::uint32_t> process;
  };
  struct StreamState {
    std::size_t device = 0;
    NodeId last;
    NodeId contextWait;  ///< That its next work must follow.
    bool inAll = false;
    bool inBlocking = false;
  };
  struct ThreadState {
    NodeId last;
    CallId spin;  ///< Waits for another thread or a flag. Only later calls show which.
  };
  struct GraphNode {
    std::uint32_t number = 0;
    bool isMark = false;
  };

  static std::pair<std::uint32_t, std::uint32_t> targetOf(const GraphEdge& edge) {
    return {edge.graph, edge.to};
  }

  void link(NodeId from, Cause cause) {
    if (from) {
      graph_.links_.add({from, cause});
    }
  }
  /// For what CUDA may or may not have waited for.
  void linkIfDoneBy(NodeId from, Cause cause, Nanos time) {
    link(from && graph_[from].done <= time + kClockSkew ? from : NodeId(), cause);
  }

  NodeId add(const Node& node) {
    graph_.nodes_.add(node);
    graph_.firstLinks_.add(static_cast<std::uint32_t>(graph_.links_.size()));
    return NodeId(graph_.size() - 1);
  }

  /// A node that takes no time, and so is done when the last that it follows is.
  NodeId addPassing(Node node) {
    for (const auto [from, cause] :
         graph_.links_.span(graph_.firstLinks_[graph_.size()], graph_.links_.size())) {
      const Node earlier = graph_[from];
      const Nanos done =
          cause == Cause::Launch ? trace_.calls[CallId(earlier.row)].start : earlier.done;
      if (done > node.done) {
        node.done = done;
        node.holder = earlier.holder;
      }
      node.untimed = node.untimed ? node.untimed : earlier.untimed;
    }
    return add(node);
  }

  DeviceState& deviceOf(StreamId id) { return devices_[streams_[id.value()].device]; }

  // dependencies_of_calls.cpp
  void addCall(CallId id);
  /// Those that had started by `time`, or that come before work of `call`.
  void addCalllessBefore(CallId call, Nanos time);
  [[nodiscard]] std::size_t opsEndFor(CallId call) const;
  std::optional<Cause> whyCallBlocked(CallId id, std::size_t opsEnd);
  /// `own` is the call's own work, or its wait for an event.
  void linkAwaited(CallId id, Cause cause, NodeId own);
  /// No record says which GPU a call waited for: it was among those that were idle by its end.
  void linkDevices(const Call& call, Cause cause);
  void addReturn(ThreadState& thread, CallId id);
  [[nodiscard]] bool inOneProcess(ThreadId a, ThreadId b) const;
  /// A program's threads often take turns, as PyTorch's main thread does with that of its backward
  /// pass, and no record shows the hand-over. So a thread that was idle for long, while another
  /// made a whole call, is taken to have waited for that one.
  NodeId predecessorOf(CallId id);
  /// Whether the call's thread was idle when another began to spin, as one does that joins it.
  [[nodiscard]] bool startedBySpin(const Call& call) const;
  void endSpin(ThreadState& spinner);

  // dependencies_of_streams.cpp
  NodeId close(Frontier& frontier, bool StreamState::*listed);
  /// Links the next node to its call and to what CUDA's rules put before it. Later work follows the
  /// node `last`, which is that one or comes after it.
  void enterStream(StreamId id, CallId call, std::size_t last);
  /// Loading a kernel waits for all that its GPU has been given, and later work waits for the load.
  void addLoad(const Call& call);
  void addTurn(CallId call, StreamId stream);
  /// Returns the host's wait for an event, if the call is one.
  NodeId addMarks(CallId call);
  [[nodiscard]] MarkId nextMark() const;
  NodeId addMark();
  /// A record follows all that its context has been given, and a wait holds all that comes later.
  /// A primary context takes in the green ones that were made from it.
  void linkContext(const Mark& mark);
  void addOps(std::size_t end);
  void addOp();

  // dependencies_of_graphs.cpp
  /// Of the launch whose work comes next, in the order of their numbers.
  [[nodiscard]] std::vector<GraphNode> nodesOfLaunch(std::size_t opsEnd) const;
  /// A node that waits for an event is to blame only if the event came last.
  [[nodiscard]] Cause causeOfEdgeFrom(NodeId id) const;
  /// A turn in the stream, then the nodes, and then a group of them all for later work to follow.
  void addGraphLaunch(std::size_t opsEnd);

  const Trace& trace_;
  Dependencies& graph_;
  CalledFunctions functions_;
  bool launchesBlock_;
  StreamOrder order_;
  std::vector<ThreadState> threads_;
  std::vector<StreamState> streams_;
  std::vector<DeviceState> devices_;
  std::vector<GraphEdge> edges_;
  std::vector<CallId> loadingCalls_;
  CallId latestSpin_;
  /// The latest, by process and context.
  std::map<std::pair<std::uint32_t, std::uint32_t>, NodeId> contextWaits_;
  std::map<std::uint32_t, CallId> latestCalls_;  ///< By process.
  std::map<CallId, Nanos> wholeGraphEnds_;
  std::size_t nextOp_ = 0;
  std::size_t nextWithCall_ = 0;
};

}  // namespace streamscope
