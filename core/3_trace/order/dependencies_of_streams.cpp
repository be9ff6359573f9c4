// What the work and the events of a stream follow.

#include "core/3_trace/order/dependency_builder.h"

namespace streamscope {

Dependencies::NodeId Dependencies::Builder::close(Frontier& frontier, bool StreamState::*listed) {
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

void Dependencies::Builder::enterStream(StreamId id, CallId call, std::size_t last) {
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

void Dependencies::Builder::addLoad(const Call& call) {
  for (DeviceState& device : devices_) {
    if (call.stream ? &device == &deviceOf(call.stream)
                    : device.process == trace_.threads[call.thread].process) {
      device.load = close(device.all, &StreamState::inAll);
    }
  }
}

void Dependencies::Builder::addTurn(CallId call, StreamId stream) {
  enterStream(stream, call, graph_.size());
  if (const auto end = wholeGraphEnds_.find(call); end != wholeGraphEnds_.end()) {
    add({.done = end->second, .row = call.value(), .kind = Kind::WholeGraph});
    return;
  }
  const bool isUntimed =
      functions_[call].issues == Issues::Prefetch || functions_[call].issues == Issues::ValueWait;
  addPassing({.row = call.value(), .untimed = isUntimed ? call : CallId(), .kind = Kind::Turn});
}

Dependencies::NodeId Dependencies::Builder::addMarks(CallId call) {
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

MarkId Dependencies::Builder::nextMark() const {
  return graph_.marks_.size() < trace_.marks.size() ? MarkId(graph_.marks_.size()) : MarkId();
}

Dependencies::NodeId Dependencies::Builder::addMark() {
  const MarkId id = nextMark();
  const MarkId record = trace_.marks[id].record;
  link(record ? graph_.nodeOf(record) : NodeId(), Cause::EventWait);
  return graph_.marks_.emplace_back(addPassing({.row = id.value(), .kind = Kind::Mark}));
}

void Dependencies::Builder::linkContext(const Mark& mark) {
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

void Dependencies::Builder::addOps(std::size_t end) {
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

void Dependencies::Builder::addOp() {
  const OpId id(nextOp_++);
  const Op op = trace_.ops[id];
  const NodeId load = deviceOf(op.stream).load;
  if (load && op.call && graph_[load].done > trace_.calls[op.call].start) {
    linkIfDoneBy(load, Cause::ModuleLoad, op.start);
  }
  graph_.ops_.push_back(add({.done = op.end, .row = id.value(), .holder = id, .kind = Kind::Op}));
}

}  // namespace streamscope
