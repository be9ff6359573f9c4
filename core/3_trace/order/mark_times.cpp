#include "core/3_trace/order/mark_times.h"

#include <algorithm>

namespace streamscope {
namespace {

/// When its stream reached a node.
Nanos turnOf(const Dependencies& graph, Dependencies::NodeId node) {
  Nanos turn = 0;
  for (const auto [from, cause] : graph.linksOf(node)) {
    if (cause == Cause::StreamOrder || cause == Cause::DefaultStream) {
      turn = std::max(turn, graph[from].done);
    }
  }
  return turn;
}

}  // namespace

std::vector<TimeRange> markTimes(const Trace& trace, const Dependencies& graph) {
  std::vector<TimeRange> times;
  for (const MarkId id : trace.marks.ids()) {
    const Nanos issued = trace.calls[trace.marks[id].call].start;
    times.push_back(
        {std::max(issued, turnOf(graph, graph.nodeOf(id))), graph[graph.nodeOf(id)].done});
  }
  return times;
}

std::vector<Nanos> turnTimes(const Trace& trace) {
  const Dependencies graph(trace);
  std::vector<Nanos> times;
  for (const OpId id : trace.ops.ids()) {
    times.push_back(turnOf(graph, graph.nodeOf(id)));
  }
  return times;
}

}  // namespace streamscope
