#include "core/4_analysis/waits/queue_heads.h"

#include <algorithm>

#include "core/1_base/sort.h"
#include "core/2_rules/gpu_limits.h"
#include "core/3_trace/order/tolerances.h"

namespace streamscope {
namespace {

using Kind = Dependencies::Kind;

/// The start of `idle`, until `blocker` left the queue.
Wait behind(OpId blocker, TimeRange idle, Nanos left) {
  return inferredWait(Cause::HardwareQueue, {idle.start, std::min(left, idle.end)}, blocker);
}

}  // namespace

std::uint64_t QueueHeads::channelOf(const Op& op) const {
  return std::uint64_t{trace_.streams[op.stream].device.value()} << 34U |
         static_cast<std::uint64_t>(op.channelKind) << 32U | op.channel;
}

StreamId QueueHeads::streamOf(const Dependencies::Node& node) const {
  switch (node.kind) {
    case Kind::Op:
      return trace_.ops[OpId(node.row)].stream;
    case Kind::Mark:
      return trace_.marks[MarkId(node.row)].stream;
    case Kind::WholeGraph:
    case Kind::Turn:
    case Kind::GraphTurn:
      return trace_.calls[CallId(node.row)].stream;
    default:
      return {};
  }
}

bool QueueHeads::canShare(StreamId a, StreamId b) const {
  return a != b && trace_.streams[a].device == trace_.streams[b].device &&
         trace_.streams[a].process == trace_.streams[b].process;
}

bool QueueHeads::hasChannel(Dependencies::NodeId id) const {
  return graph_[id].kind == Kind::Op &&
         trace_.ops[OpId(graph_[id].row)].channelKind != ChannelKind::Unknown;
}

void QueueHeads::dispatched(OpId id, Nanos time) {
  if (const Op op = trace_.ops[id]; op.channelKind != ChannelKind::Unknown) {
    const Head ahead = std::exchange(byChannel_[channelOf(op)], {time, graph_.nodeOf(id)});
    if (op.graphNode != 0 && !continuesLaunch(id)) {
      beforeGraph_ = ahead;
    }
  }
}

bool QueueHeads::continuesLaunch(OpId id) const {
  const Op op = trace_.ops[id];
  return op.graphNode != 0 && id != OpId(0) && trace_.ops[OpId(id.value() - 1)].call == op.call;
}

std::optional<Wait> QueueHeads::behindKnown(OpId id, TimeRange idle) const {
  const auto found = byChannel_.find(channelOf(trace_.ops[id]));
  const Head inChannel = found == byChannel_.end() ? Head() : found->second;
  const auto [left, node] = continuesLaunch(id) ? beforeGraph_ : inChannel;
  if (!node || !canShare(streamOf(graph_[node]), trace_.ops[id].stream) ||
      left <= idle.start + kRuleLead || left > idle.end + kClockSkew) {
    return std::nullopt;
  }
  return behind(OpId(graph_[node].row), idle, left);
}

bool QueueHeads::areShared(DeviceId device) {
  if (shared_.empty()) {
    shared_.resize(trace_.devices.size());
    std::vector<std::size_t> streams(trace_.devices.size());
    for (const Stream stream : trace_.streams) {
      const std::uint32_t owner = stream.device.value();
      shared_[owner] = ++streams[owner] > kUsualConnections;
    }
    std::unordered_map<std::uint64_t, StreamId> users;
    for (const Op op : trace_.ops) {
      if (op.channelKind == ChannelKind::Compute && op.graphNode == 0 &&
          users.try_emplace(channelOf(op), op.stream).first->second != op.stream) {
        shared_[trace_.streams[op.stream].device.value()] = true;
      }
    }
  }
  return seenShared_ || shared_[device.value()];
}

void QueueHeads::listHeld() {
  std::vector<Head>& heads = held_.emplace();
  heads.reserve(trace_.ops.size() + trace_.marks.size());
  for (const Dependencies::NodeId id : graph_.ids()) {
    if (!streamOf(graph_[id])) {
      continue;
    }
    Nanos issued = 0;
    Nanos released = 0;
    for (const auto [from, cause] : graph_.linksOf(id)) {
      Nanos& time = cause == Cause::Launch ? issued : released;
      time = std::max(time, graph_[from].done);
    }
    if (graph_[id].kind == Kind::Op) {  // A dependent launch leaves before the last kernel ends.
      released = std::min(released, trace_.ops[OpId(graph_[id].row)].start);
    }
    if (issued > 0 && released > issued + kRuleLead) {
      heads.push_back({released, id});
    }
  }
  sortMostlySorted(heads, {}, &Head::left);
}

std::optional<Wait> QueueHeads::behindUnseen(OpId id, TimeRange idle) {
  constexpr Nanos kTogether = 15 * kMicrosecond;
  std::optional<Wait> wait = untilRelease(id, idle, kTogether);
  if (wait) {
    wait->time = idle;
  }
  return wait;
}

std::optional<Wait> QueueHeads::untilRelease(OpId id, TimeRange idle, Nanos within) {
  constexpr int kMostLookedAt = 32;
  if (!held_) {
    listHeld();
  }
  const StreamId own = trace_.ops[id].stream;
  auto head = std::ranges::upper_bound(*held_, idle.end + kClockSkew, {}, &Head::left);
  for (int seen = 0; seen < kMostLookedAt && head != held_->begin(); ++seen) {
    const auto [left, node] = *--head;
    if (left < idle.end - within || left <= idle.start + kRuleLead) {
      break;
    }
    const StreamId stream = streamOf(graph_[node]);
    if (node < graph_.nodeOf(id) && canShare(stream, own) &&
        !(hasChannel(node) && hasChannel(graph_.nodeOf(id)))) {
      Wait wait = behind(graph_[node].holder, idle, left);
      if (graph_[node].kind != Kind::Op) {
        wait.through = graph_[node].kind == Kind::Mark ? trace_.marks[MarkId(graph_[node].row)].call
                                                       : CallId(graph_[node].row);
      }
      return wait;
    }
  }
  return std::nullopt;
}

}  // namespace streamscope
