#include "core/4_analysis/waits/rule_waits.h"

#include "core/3_trace/order/tolerances.h"

namespace streamscope {
namespace {

using Kind = Dependencies::Kind;

/// What ends before an earlier hold does held nothing. Of several of one cause the last counts.
void extend(std::vector<Wait>& holds, const Wait& hold) {
  constexpr std::size_t kMost = 8;
  if (!holds.empty() && hold.time.end <= holds.back().time.end) {
    return;
  }
  if (!holds.empty() && (holds.back().cause == hold.cause || holds.size() == kMost)) {
    holds.pop_back();
  }
  holds.push_back(hold);
}

Wait holdBy(const Dependencies::Node& node, Cause cause, CallId through = {},
            Evidence evidence = Evidence::Rule) {
  return {.time = {0, node.done},
          .blocker = node.holder,
          .through = through,
          .cause = cause,
          .evidence = evidence};
}

}  // namespace

void RuleWaits::follow(Dependencies::NodeId id, CallId call, Cause inferred,
                       std::vector<Wait>& holds) const {
  for (const auto [from, cause] : graph_.linksOf(id)) {
    // What held the stream itself is noted already.
    if (isRule(cause) && cause > Cause::StreamOrder && graph_[from].holder) {
      // An operation follows a wait directly if that is of its graph or of its whole context.
      const CallId wait =
          call || cause != Cause::EventWait ? call : trace_.marks[MarkId(graph_[from].row)].call;
      extend(holds, holdBy(graph_[from], cause, cause == Cause::EventWait ? wait : CallId(),
                           cause == inferred ? Evidence::Inferred : Evidence::Rule));
    }
  }
}

void RuleWaits::pass(Dependencies::NodeId id) {
  const Dependencies::Node node = graph_[id];
  if (node.kind == Kind::Mark) {
    if (const Mark mark = trace_.marks[MarkId(node.row)];
        mark.stream && mark.scope == MarkScope::Stream && !graphStream_) {
      follow(id, mark.call, mark.basis == Basis::Inferred ? Cause::EventWait : Cause::Unknown,
             holds_[mark.stream.value()]);
    }
  } else if (node.kind == Kind::Turn) {
    follow(id, {}, Cause::Unknown, holds_[trace_.calls[CallId(node.row)].stream.value()]);
  } else if (node.kind == Kind::GraphTurn) {
    Dependencies::NodeId first = id;
    while (graph_[first].kind != Kind::Op) {
      first = Dependencies::NodeId(first.value() + 1);
    }
    graphStream_ = trace_.ops[OpId(graph_[first].row)].stream;
    follow(id, {}, Cause::Unknown, holds_[graphStream_.value()]);
  } else if (node.isWholeGraph()) {
    const CallId launch(node.row);
    holds_[trace_.calls[launch].stream.value()] = {holdBy(node, Cause::StreamOrder, launch)};
  } else if (node.kind == Kind::Group && graphStream_) {
    holds_[std::exchange(graphStream_, {}).value()] = {holdBy(node, Cause::StreamOrder)};
  }
}

void RuleWaits::listFor(OpId id, std::vector<Wait>& waits) {
  const Op op = trace_.ops[id];
  const Dependencies::NodeId node = graph_.nodeOf(id);
  std::vector<Wait>& holds = holds_[(graphStream_ ? graphStream_ : op.stream).value()];
  waits = holds;
  const bool lacksEdges = graphStream_ && op.call && trace_.calls[op.call].graph == 0;
  follow(node, {}, lacksEdges ? Cause::GraphEdge : Cause::Unknown, waits);
  // Threads that issue at once leave their order in doubt. Within a stream or along a graph's edge,
  // though, a kernel can be let in before the last one has ended.
  const auto canStartEarly = [&](Cause cause) {
    return cause == Cause::StreamOrder || (cause == Cause::GraphEdge && !lacksEdges);
  };
  while (!waits.empty() && waits.back().time.end > op.start + kClockSkew &&
         (!canStartEarly(waits.back().cause) || !waits.back().blocker ||
          trace_.ops[waits.back().blocker].start > op.start)) {
    waits.pop_back();
  }
  if (!graphStream_) {
    holds.assign(1, holdBy(graph_[node], Cause::StreamOrder));
  }
}

}  // namespace streamscope
