// The part of tidy_records.h that is about graphs.

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "core/activity/tidy_records.h"

namespace streamscope::activity {
namespace {

using NodeKey = std::pair<std::uint32_t, std::uint32_t>;  // A graph, and a node of it.

/// A graph runs once at a time, so a node's nth run is of its graph's nth launch.
void findLaunchesOfCallbacks(Records& records) {
  std::map<std::uint32_t, std::vector<std::uint32_t>> launches;
  for (const CallDetail& detail : records.details) {
    if (detail.graph != 0) {
      launches[detail.graph].push_back(detail.correlation);
    }
  }
  std::map<NodeKey, std::size_t> runs;
  for (Work& work : records.work) {
    if (work.graph != 0 && work.correlation == 0) {
      const std::vector<std::uint32_t>& own = launches[work.graph];
      const std::size_t run = runs[{work.graph, work.op.graphNode}]++;
      work.correlation = run < own.size() ? own[run] : 0;
    }
  }
}

void numberByStart(Records& records) {
  std::unordered_map<std::uint32_t, std::vector<Op*>> launches;
  for (const ApiCall& call : records.calls) {
    if (records.names[call.name].ends_with("GraphLaunch")) {
      launches.try_emplace(call.correlation);
    }
  }
  for (Work& work : records.work) {
    if (const auto launch = work.graph == 0 ? launches.find(work.correlation) : launches.end();
        launch != launches.end()) {
      launch->second.push_back(&work.op);
    }
  }
  for (auto& [correlation, nodes] : launches) {
    std::ranges::stable_sort(nodes, {}, &Op::start);
    for (std::uint32_t i = 0; i < nodes.size(); ++i) {
      nodes[i]->graphNode = i + 1;
    }
  }
}

/// Nodes that leave no record, such as empty ones, pass their own predecessors on. Returns the
/// graphs in which an edge leads back.
std::set<std::uint32_t> bridgeEdges(Records& records) {
  std::set<NodeKey> withWork;
  for (const Work& work : records.work) {
    if (work.graph != 0) {
      withWork.emplace(work.graph, work.op.graphNode);
    }
  }
  std::vector<GraphEdge> edges = std::exchange(records.graphEdges, {});
  std::ranges::sort(edges, {}, [](const GraphEdge& edge) { return NodeKey(edge.graph, edge.to); });
  std::set<std::uint32_t> tangled;
  std::map<NodeKey, std::set<std::uint32_t>> earlier;
  for (const auto& [graph, from, to] : edges) {
    if (from >= to) {
      tangled.insert(graph);
    } else if (withWork.contains({graph, from})) {
      earlier[{graph, to}].insert(from);
    } else if (const auto passed = earlier.find({graph, from}); passed != earlier.end()) {
      earlier[{graph, to}].insert(passed->second.begin(), passed->second.end());
    }
  }
  for (const auto& [node, before] : earlier) {
    if (withWork.contains(node) && !tangled.contains(node.first)) {
      for (const std::uint32_t from : before) {
        records.graphEdges.push_back({node.first, from, node.second});
      }
    }
  }
  return tangled;
}

}  // namespace

void prepareGraphs(Records& records) {
  findLaunchesOfCallbacks(records);
  const std::set<std::uint32_t> tangled = bridgeEdges(records);
  for (CallDetail& detail : records.details) {
    detail.graph = tangled.contains(detail.graph) ? 0 : detail.graph;
  }
  for (Work& work : records.work) {
    work.graph = tangled.contains(work.graph) ? 0 : work.graph;
  }
  numberByStart(records);
}

}  // namespace streamscope::activity
