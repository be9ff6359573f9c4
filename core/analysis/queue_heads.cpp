#include "core/analysis/queue_heads.h"

#include <algorithm>

#include "core/analysis/tolerances.h"

namespace streamscope {
namespace {

using Kind = Dependencies::Kind;

Wait behind(OpId blocker, TimeRange time) {
  return {.time = time,
          .blocker = blocker,
          .cause = Cause::HardwareQueue,
          .evidence = Evidence::Inferred};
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
    case Kind::Turn:
      return trace_.calls[CallId(node.row)].stream;
    default:
      return {};
  }
}

void QueueHeads::dispatched(OpId id, Nanos time) {
  if (const Op op = trace_.ops[id]; op.channelKind != ChannelKind::Unknown) {
    byChannel_[channelOf(op)] = {time, graph_.nodeOf(id)};
  }
}

std::optional<Wait> QueueHeads::behindKnown(OpId id, TimeRange idle) const {
  const Op op = trace_.ops[id];
  const auto found = byChannel_.find(channelOf(op));
  if (found == byChannel_.end()) {
    return std::nullopt;
  }
  const auto [left, node] = found->second;
  const Op ahead = trace_.ops[OpId(graph_[node].row)];
  if (ahead.stream == op.stream || left <= idle.start + kRuleLead || left > idle.end + kClockSkew) {
    return std::nullopt;
  }
  return behind(OpId(graph_[node].row), {idle.start, std::min(left, idle.end)});
}

void QueueHeads::listUnseen() {
  std::vector<Head>& heads = unseen_.emplace();
  for (const Dependencies::NodeId id : graph_.ids()) {
    const Dependencies::Node& node = graph_[id];
    if (!streamOf(node) ||
        (node.kind == Kind::Op && trace_.ops[OpId(node.row)].channelKind != ChannelKind::Unknown)) {
      continue;
    }
    Nanos issued = 0;
    Nanos released = 0;
    for (const auto [from, cause] : graph_.linksOf(id)) {
      Nanos& time = cause == Cause::Launch ? issued : released;
      time = std::max(time, graph_[from].done);
    }
    if (issued > 0 && released > issued + kRuleLead) {
      heads.push_back({released, id});
    }
  }
  std::ranges::stable_sort(heads, {}, &Head::left);
}

std::optional<Wait> QueueHeads::behindUnseen(OpId id, TimeRange idle) {
  constexpr int kMostLookedAt = 32;
  constexpr Nanos kTogether = 15 * kMicrosecond;
  if (!unseen_) {
    listUnseen();
  }
  const StreamId own = trace_.ops[id].stream;
  auto head = std::ranges::upper_bound(*unseen_, idle.end + kClockSkew, {}, &Head::left);
  for (int seen = 0; seen < kMostLookedAt && head != unseen_->begin(); ++seen) {
    const auto [left, node] = *--head;
    if (left < idle.end - kTogether || left <= idle.start + kRuleLead) {
      break;
    }
    const StreamId stream = streamOf(graph_[node]);
    if (node < graph_.nodeOf(id) && stream != own &&
        trace_.streams[stream].device == trace_.streams[own].device) {
      Wait wait = behind(graph_[node].holder, idle);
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
