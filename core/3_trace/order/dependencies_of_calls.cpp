// What each call of the host follows, and what it waits for if it blocks.

#include <algorithm>

#include "core/3_trace/order/dependency_builder.h"

namespace streamscope {

void Dependencies::Builder::addCall(CallId id) {
  const Call call = trace_.calls[id];
  ThreadState& thread = threads_[call.thread.value()];
  endSpin(thread);
  addCalllessBefore(id, call.start);
  const std::size_t opsEnd = opsEndFor(id);
  const std::optional<Cause> blocks = whyCallBlocked(id, opsEnd);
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
  if (graph_.size() == before && call.stream && functions_[id].takesTurn()) {
    addTurn(id, call.stream);
  }
  if (blocks == Cause::OtherThread) {
    latestSpin_ = thread.spin = id;
  } else if (blocks) {
    linkAwaited(id, *blocks, awaitedEvent && blocks != Cause::PageableCopy ? awaitedEvent : work);
    addReturn(thread, id);
  }
}

void Dependencies::Builder::addCalllessBefore(CallId call, Nanos time) {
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

std::size_t Dependencies::Builder::opsEndFor(CallId call) const {
  std::size_t end = nextOp_;
  while (end < trace_.ops.size() && trace_.ops[OpId(end)].call <= call) {
    ++end;
  }
  return end;
}

std::optional<Cause> Dependencies::Builder::whyCallBlocked(CallId id, std::size_t opsEnd) {
  const CudaFunction function = functions_[id];
  if (trace_.calls[id].kind == CallKind::Sync) {
    return function.isCuda() ? Cause::Sync : Cause::OtherThread;
  }
  if (opsEnd == nextOp_ ||
      trace_.ops[OpId(opsEnd - 1)].call != id) {  // It has no work to wait for.
    return function.issues == Issues::Nothing ? reasonToBlock(function, {}) : std::nullopt;
  }
  const Op op = trace_.ops[OpId(opsEnd - 1)];
  Circumstances call{op.direction, op.from, op.to, launchesBlock_ && op.kind != OpKind::Copy};
  if (op.graphNode != 0) {  // The launch does not stage the pageable memory of its nodes.
    call.from = call.to = Memory::Unknown;
  }
  const std::optional<Cause> reason = reasonToBlock(function, call);
  const bool outlastsCall = op.end > trace_.calls[id].end + kClockSkew;
  return outlastsCall && reason != Cause::PageableCopy ? std::nullopt : reason;
}

void Dependencies::Builder::linkAwaited(CallId id, Cause cause, NodeId own) {
  const Call call = trace_.calls[id];
  if (cause == Cause::PageableCopy) {  // An upload can return before its last piece has gone.
    link(trace_.ops[graph_[own].holder].start < call.end ? own : NodeId(), cause);
  } else if (own || functions_[id].waitsFor == WaitsFor::Event) {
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

void Dependencies::Builder::linkDevices(const Call& call, Cause cause) {
  for (DeviceState& device : devices_) {
    close(device.all, &StreamState::inAll);
  }
  for (const DeviceState& device : devices_) {
    if (device.process == trace_.threads[call.thread].process) {
      linkIfDoneBy(device.all.group, cause, call.end);
    }
  }
}

void Dependencies::Builder::addReturn(ThreadState& thread, CallId id) {
  link(graph_.nodeOf(id), Cause::Launch);
  thread.last = graph_.calls_[id.value()] =
      add({.done = trace_.calls[id].end, .row = id.value(), .kind = Kind::Return});
}

bool Dependencies::Builder::inOneProcess(ThreadId a, ThreadId b) const {
  return trace_.threads[a].process == trace_.threads[b].process;
}

Dependencies::NodeId Dependencies::Builder::predecessorOf(CallId id) {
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

bool Dependencies::Builder::startedBySpin(const Call& call) const {
  if (!latestSpin_ || graph_.canBlock(latestSpin_)) {
    return false;
  }
  const Call spin = trace_.calls[latestSpin_];
  const NodeId last = threads_[call.thread.value()].last;
  return call.start < spin.end && inOneProcess(call.thread, spin.thread) &&
         (!last || (graph_[last].done < spin.start && call.start - spin.start > kHandOver));
}

void Dependencies::Builder::endSpin(ThreadState& spinner) {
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

}  // namespace streamscope
