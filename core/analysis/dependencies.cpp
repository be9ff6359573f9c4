#include "core/analysis/dependencies.h"

#include <algorithm>
#include <limits>
#include <map>
#include <optional>

#include "core/analysis/call_roles.h"
#include "core/analysis/tolerances.h"
#include "core/semantics/stream_order.h"

namespace streamscope {
namespace {

std::vector<bool> bystandersIn(const Trace& trace) {
  const bool canHaveAny = trace.isOfProgram() && !trace.ops.empty();
  std::vector<bool> bystanders(trace.threads.size(), canHaveAny);
  CallRoles roles(trace);
  for (const CallId id : Indices<Call>(canHaveAny ? trace.calls.size() : 0)) {
    if (trace.calls[id].kind != CallKind::Other || roles[id] != CallRole::Other) {
      bystanders[trace.calls[id].thread.value()] = false;
    }
  }
  return bystanders;
}

}  // namespace

/// Goes through the calls in order. A node's links are added first, and then the node.
class Dependencies::Builder {
 public:
  Builder(const Trace& trace, Dependencies& graph)
      : trace_(trace),
        graph_(graph),
        roles_(trace),
        launchesBlock_(launchesBlock(trace)),
        threads_(trace.threads.size()),
        streams_(trace.streams.size()) {
    std::map<std::pair<DeviceId, std::uint32_t>, std::size_t> shares;
    for (const StreamId id : trace.streams.ids()) {
      const Stream stream = trace.streams[id];
      const std::size_t share =
          shares.try_emplace({stream.device, stream.process}, shares.size()).first->second;
      streams_[id.value()].device = share;
      order_.addStream(stream.kind, std::uint64_t{share} << 32U | stream.context);
    }
    devices_.resize(shares.size());
    for (const RangeId id : trace.ranges.ids()) {
      if (const Range range = trace.ranges[id]; range.kind == RangeKind::Graph && range.call) {
        wholeGraphEnds_[range.call] = range.end;
      }
    }
    for (const GraphEdgeId id : trace.graphEdges.ids()) {
      edges_.push_back(trace.graphEdges[id]);
    }
    std::ranges::sort(edges_, {}, targetOf);
    for (const OverheadId id : trace.overheads.ids()) {
      if (const Overhead load = trace.overheads[id];
          load.kind == OverheadKind::ModuleLoad && load.call) {
        loadingCalls_.push_back(load.call);
      }
    }
    std::ranges::sort(loadingCalls_);
  }

  void run() {
    for (const CallId id : trace_.calls.ids()) {
      addCall(id);
    }
    addOps(trace_.ops.size());
    for (ThreadState& thread : threads_) {
      endSpin(thread);
    }
  }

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

  void addCall(CallId id) {
    const Call call = trace_.calls[id];
    ThreadState& thread = threads_[call.thread.value()];
    endSpin(thread);
    addCalllessBefore(id, call.start);
    const std::size_t opsEnd = opsEndFor(id);
    const std::optional<Cause> blocks = reasonToBlock(id, opsEnd);
    link(startedBySpin(call) ? graph_.nodeOf(latestSpin_) : predecessorOf(id), Cause::Launch);
    thread.last = add({.done = blocks ? call.start : call.end, .row = id.value()});
    graph_.calls_.push_back(thread.last);

    if (std::ranges::binary_search(loadingCalls_, id)) {
      addLoad(call);
    }
    const std::size_t before = graph_.size();
    addOps(opsEnd);
    const NodeId work = graph_.size() > before ? NodeId(graph_.size() - 1) : NodeId();
    const NodeId awaitedEvent = addMarks(id);
    if (graph_.size() == before && call.stream && takesTurn(roles_[id])) {
      addTurn(id, call.stream);
    }
    if (blocks == Cause::OtherThread) {
      latestSpin_ = thread.spin = id;
    } else if (blocks) {
      linkAwaited(id, *blocks, awaitedEvent && blocks != Cause::PageableCopy ? awaitedEvent : work);
      addReturn(thread, id);
    }
  }

  /// Those that had started by `time`, or that come before work of `call`.
  void addCalllessBefore(CallId call, Nanos time) {
    nextWithCall_ = std::max(nextWithCall_, nextOp_);
    while (nextWithCall_ < trace_.ops.size() && !trace_.ops[OpId(nextWithCall_)].call) {
      ++nextWithCall_;
    }
    const bool all =
        nextWithCall_ < trace_.ops.size() && trace_.ops[OpId(nextWithCall_)].call <= call;
    std::size_t end = nextOp_;
    while (end < nextWithCall_ && (all || trace_.ops[OpId(end)].start <= time)) {
      ++end;
    }
    addOps(end);
  }

  [[nodiscard]] std::size_t opsEndFor(CallId call) const {
    std::size_t end = nextOp_;
    while (end < trace_.ops.size() && trace_.ops[OpId(end)].call <= call) {
      ++end;
    }
    return end;
  }

  DeviceState& deviceOf(StreamId id) { return devices_[streams_[id.value()].device]; }

  std::optional<Cause> reasonToBlock(CallId id, std::size_t opsEnd) {
    const CallRole role = roles_[id];
    if (trace_.calls[id].kind == CallKind::Sync) {
      return role == CallRole::NotCuda ? Cause::OtherThread : Cause::Sync;
    }
    if (opsEnd == nextOp_ || trace_.ops[OpId(opsEnd - 1)].call != id) {
      return role == CallRole::Release ? std::optional(Cause::ImplicitSync) : std::nullopt;
    }
    const Op op = trace_.ops[OpId(opsEnd - 1)];
    if (isPageableTransfer(op) && op.graphNode == 0) {
      return Cause::PageableCopy;
    }
    if (op.end > trace_.calls[id].end + kClockSkew) {
      return std::nullopt;
    }
    if (role == CallRole::PlainCopy || op.direction == CopyDirection::HostToHost) {
      return Cause::BlockingCopy;
    }
    return launchesBlock_ && op.kind != OpKind::Copy ? std::optional(Cause::LaunchBlocking)
                                                     : std::nullopt;
  }

  /// `own` is the call's own work, or its wait for an event.
  void linkAwaited(CallId id, Cause cause, NodeId own) {
    const Call call = trace_.calls[id];
    if (cause == Cause::PageableCopy) {  // An upload can return before its last piece has gone.
      link(trace_.ops[graph_[own].holder].start < call.end ? own : NodeId(), cause);
    } else if (own || roles_[id] == CallRole::EventSync) {
      link(own, cause);
    } else if (cause == Cause::Sync && call.stream) {
      const Stream stream = trace_.streams[call.stream];
      if (stream.kind == StreamKind::Legacy) {
        linkIfDoneBy(close(deviceOf(call.stream).blocking, &StreamState::inBlocking), cause,
                     call.end);
      }
      link(streams_[call.stream.value()].last, cause);
    } else {
      linkDevices(call, cause);
    }
  }

  /// No record says which GPU a call waited for: it was among those that were idle by its end.
  void linkDevices(const Call& call, Cause cause) {
    for (DeviceState& device : devices_) {
      close(device.all, &StreamState::inAll);
    }
    for (const DeviceState& device : devices_) {
      if (device.process == trace_.threads[call.thread].process) {
        linkIfDoneBy(device.all.group, cause, call.end);
      }
    }
  }

  void addReturn(ThreadState& thread, CallId id) {
    link(graph_.nodeOf(id), Cause::Launch);
    thread.last = graph_.calls_[id.value()] =
        add({.done = trace_.calls[id].end, .row = id.value(), .kind = Kind::Return});
  }

  [[nodiscard]] bool inOneProcess(ThreadId a, ThreadId b) const {
    return trace_.threads[a].process == trace_.threads[b].process;
  }

  /// A program's threads often take turns, as PyTorch's main thread does with that of its backward
  /// pass, and no record shows the hand-over. So a thread that was idle for long, while another
  /// made a whole call, is taken to have waited for that one.
  NodeId predecessorOf(CallId id) {
    const Call call = trace_.calls[id];
    const NodeId own = threads_[call.thread.value()].last;
    if (!trace_.isOfProgram() || graph_.isBystander(call.thread)) {
      return own;
    }
    const CallId other = std::exchange(latestCalls_[trace_.threads[call.thread].process], id);
    const Nanos idleFrom = own ? trace_.calls[CallId(graph_[own].row)].end : -kResume;
    const bool tookTurns = other && call.start - idleFrom > kResume &&
                           trace_.calls[other].start >= idleFrom &&
                           trace_.calls[other].end <= call.start;
    return tookTurns ? graph_.nodeOf(other) : own;
  }

  /// Whether the call's thread was idle when another began to spin, as one does that joins it.
  [[nodiscard]] bool startedBySpin(const Call& call) const {
    if (!latestSpin_ || graph_.canBlock(latestSpin_)) {
      return false;
    }
    const Call spin = trace_.calls[latestSpin_];
    const NodeId last = threads_[call.thread.value()].last;
    return call.start < spin.end && inOneProcess(call.thread, spin.thread) &&
           (!last || (graph_[last].done < spin.start && call.start - spin.start > kHandOver));
  }

  void endSpin(ThreadState& spinner) {
    if (const CallId spin = std::exchange(spinner.spin, {})) {
      const Call call = trace_.calls[spin];
      for (const ThreadId id : trace_.threads.ids()) {
        const NodeId last = threads_[id.value()].last;
        if (id != call.thread && last && graph_[last].done > call.start &&
            inOneProcess(id, call.thread)) {
          linkIfDoneBy(last, Cause::OtherThread, call.end);
        }
      }
      addReturn(spinner, spin);
    }
  }

  NodeId close(Frontier& frontier, bool StreamState::*listed) {
    if (!frontier.changed.empty()) {
      link(frontier.group, Cause::Sync);
      for (const StreamId id : frontier.changed) {
        streams_[id.value()].*listed = false;
        link(streams_[id.value()].last, Cause::Sync);
      }
      frontier.changed.clear();
      frontier.group = addPassing({.kind = Kind::Group});
    }
    return frontier.group;
  }

  /// Links the next node to its call and to what CUDA's rules put before it. Later work follows the
  /// node `last`, which is that one or comes after it.
  void enterStream(StreamId id, CallId call, std::size_t last) {
    link(call ? graph_.nodeOf(call) : NodeId(), Cause::Launch);
    for (const auto [item, rule] : order_.issue(id.value(), last)) {
      link(NodeId(item),
           rule == StreamOrder::Rule::SameStream ? Cause::StreamOrder : Cause::DefaultStream);
    }
    const Stream stream = trace_.streams[id];
    StreamState& state = streams_[id.value()];
    DeviceState& device = deviceOf(id);
    link(std::exchange(state.contextWait, {}), Cause::EventWait);
    state.last = NodeId(last);
    if (!std::exchange(state.inAll, true)) {
      device.all.changed.push_back(id);
    }
    if (isBlocking(stream.kind) && !std::exchange(state.inBlocking, true)) {
      device.blocking.changed.push_back(id);
    }
    if (call) {
      device.process = trace_.threads[trace_.calls[call].thread].process;
    }
  }

  /// Loading a kernel waits for all that its GPU has been given, and later work waits for the load.
  void addLoad(const Call& call) {
    for (DeviceState& device : devices_) {
      if (call.stream ? &device == &deviceOf(call.stream)
                      : device.process == trace_.threads[call.thread].process) {
        device.load = close(device.all, &StreamState::inAll);
      }
    }
  }

  void addTurn(CallId call, StreamId stream) {
    enterStream(stream, call, graph_.size());
    if (const auto end = wholeGraphEnds_.find(call); end != wholeGraphEnds_.end()) {
      add({.done = end->second, .row = call.value(), .kind = Kind::WholeGraph});
      return;
    }
    const bool isUntimed =
        roles_[call] == CallRole::Prefetch || roles_[call] == CallRole::ValueWait;
    addPassing({.row = call.value(), .untimed = isUntimed ? call : CallId(), .kind = Kind::Turn});
  }

  /// Returns the host's wait for an event, if the call is one.
  NodeId addMarks(CallId call) {
    NodeId hostWait;
    while (nextMark() && trace_.marks[nextMark()].call <= call) {
      const Mark mark = trace_.marks[nextMark()];
      if (mark.stream && mark.scope == MarkScope::Stream) {
        enterStream(mark.stream, mark.call, graph_.size());
      } else {
        link(graph_.nodeOf(mark.call), Cause::Launch);
      }
      if (mark.stream && mark.scope == MarkScope::Context) {
        linkContext(mark);
      }
      const NodeId added = addMark();
      hostWait = mark.stream ? hostWait : added;
    }
    return hostWait;
  }

  [[nodiscard]] MarkId nextMark() const {
    return graph_.marks_.size() < trace_.marks.size() ? MarkId(graph_.marks_.size()) : MarkId();
  }

  NodeId addMark() {
    const MarkId id = nextMark();
    const MarkId record = trace_.marks[id].record;
    link(record ? graph_.nodeOf(record) : NodeId(), Cause::EventWait);
    return graph_.marks_.emplace_back(addPassing({.row = id.value(), .kind = Kind::Mark}));
  }

  /// A record follows all that its context has been given, and a wait holds all that comes later.
  /// A primary context takes in the green ones that were made from it.
  void linkContext(const Mark& mark) {
    const Stream own = trace_.streams[mark.stream];
    for (const StreamId id : trace_.streams.ids()) {
      const Stream stream = trace_.streams[id];
      StreamState& state = streams_[id.value()];
      if (state.device != streams_[mark.stream.value()].device ||
          (stream.context != own.context &&
           (own.multiprocessors != 0 || stream.multiprocessors == 0))) {
        continue;
      }
      if (mark.kind == MarkKind::Record) {
        link(state.last, Cause::StreamOrder);
      } else {
        state.contextWait = NodeId(graph_.size());
      }
    }
    if (mark.kind == MarkKind::Wait) {
      link(std::exchange(contextWaits_[{own.process, own.context}], NodeId(graph_.size())),
           Cause::EventWait);
    }
  }

  void addOps(std::size_t end) {
    while (nextOp_ < end) {
      const Op op = trace_.ops[OpId(nextOp_)];
      if (op.graphNode != 0 && op.call) {
        addGraphLaunch(end);
      } else {
        if (op.migration == Migration::None) {
          enterStream(op.stream, op.call, graph_.size());
        }
        addOp();
      }
    }
  }

  NodeId addOp() {
    const OpId id(nextOp_++);
    const Op op = trace_.ops[id];
    const NodeId load = deviceOf(op.stream).load;
    if (load && op.call && graph_[load].done > trace_.calls[op.call].start) {
      linkIfDoneBy(load, Cause::ModuleLoad, op.start);
    }
    return graph_.ops_.emplace_back(
        add({.done = op.end, .row = id.value(), .holder = id, .kind = Kind::Op}));
  }

  struct GraphNode {
    std::uint32_t number = 0;
    bool isMark = false;
  };

  /// Of the launch whose work comes next, in the order of their numbers.
  [[nodiscard]] std::vector<GraphNode> nodesOfLaunch(std::size_t opsEnd) const {
    const CallId launch = trace_.ops[OpId(nextOp_)].call;
    std::vector<GraphNode> nodes;
    std::size_t mark = graph_.marks_.size();
    const auto addMarksBefore = [&](std::uint32_t number) {
      for (; mark < trace_.marks.size(); ++mark) {
        const Mark use = trace_.marks[MarkId(mark)];
        if (use.call != launch || use.graphNode == 0 || use.graphNode >= number) {
          return;
        }
        nodes.push_back({use.graphNode, true});
      }
    };
    for (std::size_t i = nextOp_; i < opsEnd && trace_.ops[OpId(i)].call == launch; ++i) {
      addMarksBefore(trace_.ops[OpId(i)].graphNode);
      nodes.push_back({trace_.ops[OpId(i)].graphNode});
    }
    addMarksBefore(std::numeric_limits<std::uint32_t>::max());
    return nodes;
  }

  /// A node that waits for an event is to blame only if the event came last.
  [[nodiscard]] Cause causeOfEdgeFrom(NodeId id) const {
    const Node node = graph_[id];
    const MarkId record =
        node.kind == Kind::Mark ? trace_.marks[MarkId(node.row)].record : MarkId();
    return record && graph_[graph_.nodeOf(record)].done >= node.done ? Cause::EventWait
                                                                     : Cause::GraphEdge;
  }

  /// A turn in the stream, then the nodes, and then a group of them all for later work to follow.
  void addGraphLaunch(std::size_t opsEnd) {
    const Op head = trace_.ops[OpId(nextOp_)];
    const std::vector<GraphNode> nodes = nodesOfLaunch(opsEnd);
    const std::size_t first = graph_.size() + 1;
    enterStream(head.stream, head.call, first + nodes.size());
    const NodeId turn = addPassing({.row = head.call.value(), .kind = Kind::GraphTurn});
    const std::uint32_t graph = trace_.calls[head.call].graph;
    std::map<StreamId, NodeId> lastOfBranch;  // With no edges, a stream is taken for a branch.
    for (auto node = nodes.begin(); node != nodes.end(); ++node) {
      link(turn, Cause::StreamOrder);
      for (const GraphEdge& edge :
           std::ranges::equal_range(edges_, std::pair(graph, node->number), {}, targetOf)) {
        const auto from =
            std::ranges::lower_bound(nodes.begin(), node, edge.from, {}, &GraphNode::number);
        if (from != node && from->number == edge.from) {
          const NodeId earlier(first + (from - nodes.begin()));
          link(earlier, causeOfEdgeFrom(earlier));
        }
      }
      if (node->isMark) {
        addMark();
        continue;
      }
      if (const Op op = trace_.ops[OpId(nextOp_)]; graph == 0) {
        linkIfDoneBy(std::exchange(lastOfBranch[op.stream], NodeId(graph_.size())),
                     Cause::GraphEdge, op.start);
      }
      addOp();
    }
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      link(NodeId(first + i), Cause::GraphEdge);
    }
    addPassing({.row = head.call.value(), .kind = Kind::Group});
  }

  const Trace& trace_;
  Dependencies& graph_;
  CallRoles roles_;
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

Dependencies::Dependencies(const Trace& trace) : bystanders_(bystandersIn(trace)) {
  firstLinks_.add(0);
  ops_.reserve(trace.ops.size());
  calls_.reserve(trace.calls.size());
  marks_.reserve(trace.marks.size());
  Builder(trace, *this).run();
}

Nanos Dependencies::readyTime(NodeId id) const {
  Nanos ready = 0;
  for (const Link link : linksOf(id)) {
    ready = std::max(ready, (*this)[link.from].done);
  }
  return ready;
}

CallId Dependencies::callBefore(CallId call) const {
  NodeId node = nodeOf(call);
  if (canBlock(call)) {
    node = linksOf(node).back().from;
  }
  return linksOf(node).empty() ? CallId() : CallId((*this)[linksOf(node).front().from].row);
}

}  // namespace streamscope
