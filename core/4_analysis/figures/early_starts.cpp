#include "core/4_analysis/figures/early_starts.h"

#include <algorithm>
#include <map>

namespace streamscope {

EarlyStarts::EarlyStarts(const Trace& trace) : trace_(trace) {
  // Other tracers give each branch of a graph a stream. The recorder's are all in the launch's.
  const bool branchesAreStreams = trace.info.source == SourceKind::Imported;
  std::vector<OpId> last(trace.streams.size());
  for (const OpId id : trace.ops.ids()) {
    const Op op = trace.ops[id];
    const OpId before = std::exchange(last[op.stream.value()], id);
    if (before && trace.ops[before].end > op.start && (op.graphNode == 0 || branchesAreStreams)) {
      noteIfEarly(id, before);
    }
  }
  if (!trace.graphEdges.empty()) {
    followEdges();
  }
}

void EarlyStarts::noteIfEarly(OpId id, OpId before) {
  const Op op = trace_.ops[id];
  const Op earlier = trace_.ops[before];
  // Some profilers round times to microseconds. A kernel that ends first has not waited.
  const bool isRounded =
      (op.end - op.start) % kMicrosecond == 0 && (earlier.end - earlier.start) % kMicrosecond == 0;
  if (earlier.end - op.start > (isRounded ? kMicrosecond : 0) && earlier.start <= op.start &&
      earlier.end <= op.end && op.kind == OpKind::Kernel && earlier.kind == OpKind::Kernel) {
    pairs_.emplace_back(id, before);
  }
}

void EarlyStarts::followEdges() {
  using NodeKey = std::pair<std::uint32_t, std::uint32_t>;
  std::multimap<NodeKey, std::uint32_t> sources;
  for (const GraphEdge edge : trace_.graphEdges) {
    sources.emplace(NodeKey(edge.graph, edge.to), edge.from);
  }
  std::map<NodeKey, OpId> latestRuns;
  for (const OpId id : trace_.ops.ids()) {
    if (const Op op = trace_.ops[id]; op.graphNode != 0 && op.call) {
      const std::uint32_t graph = trace_.calls[op.call].graph;
      latestRuns[{graph, op.graphNode}] = id;
      for (auto [edge, end] = sources.equal_range({graph, op.graphNode}); edge != end; ++edge) {
        if (const OpId before = latestRuns[{graph, edge->second}]) {
          noteIfEarly(id, before);
        }
      }
    }
  }
  std::ranges::sort(pairs_, {}, [this](const auto& pair) {
    return std::pair(pair.first, -trace_.ops[pair.second].end);
  });
}

OpId EarlyStarts::awaitedBy(OpId id) const {
  const auto found = std::ranges::lower_bound(pairs_, id, {}, &std::pair<OpId, OpId>::first);
  return found != pairs_.end() && found->first == id ? found->second : OpId();
}

}  // namespace streamscope
