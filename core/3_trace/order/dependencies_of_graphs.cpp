// What the nodes of a graph's launch follow.

#include <algorithm>
#include <limits>

#include "core/3_trace/order/dependency_builder.h"

namespace streamscope {

std::vector<Dependencies::Builder::GraphNode> Dependencies::Builder::nodesOfLaunch(
    std::size_t opsEnd) const {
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

Cause Dependencies::Builder::causeOfEdgeFrom(NodeId id) const {
  const Node node = graph_[id];
  const MarkId record = node.kind == Kind::Mark ? trace_.marks[MarkId(node.row)].record : MarkId();
  return record && graph_[graph_.nodeOf(record)].done >= node.done ? Cause::EventWait
                                                                   : Cause::GraphEdge;
}

void Dependencies::Builder::addGraphLaunch(std::size_t opsEnd) {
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
      linkIfDoneBy(std::exchange(lastOfBranch[op.stream], NodeId(graph_.size())), Cause::GraphEdge,
                   op.start);
    }
    addOp();
  }
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    link(NodeId(first + i), Cause::GraphEdge);
  }
  addPassing({.row = head.call.value(), .kind = Kind::Group});
}

}  // namespace streamscope
