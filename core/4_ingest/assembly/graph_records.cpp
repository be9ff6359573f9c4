// The part of tidy_records.h that is about graphs.

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "core/3_trace/functions_by_name.h"
#include "core/4_ingest/assembly/tidy_records.h"

namespace streamscope::activity {
namespace {

using NodeKey = std::pair<std::uint32_t, std::uint32_t>;  // A graph, and a node of it.

/// By the correlation of each launch: its graph, or 0 if the edges of that are not known.
using Launches = std::unordered_map<std::uint32_t, std::uint32_t>;

Launches launchesIn(const Records& records) {
  Launches launches;
  FunctionsByName functions(records.names);
  for (const ApiCall& call : records.calls) {
    if (functions[call.name].issues == Issues::Graph) {
      launches.try_emplace(call.correlation);
    }
  }
  for (const CallDetail& detail : records.details) {
    if (const auto launch = launches.find(detail.correlation); launch != launches.end()) {
      launch->second = detail.graph;
    }
  }
  return launches;
}

/// Calls `visit(graph, number)` for each record of a node of a graph whose edges are known.
void forEachNode(Records& records, const Launches& launches, const auto& visit) {
  const auto visitOf = [&](std::uint32_t correlation, std::uint32_t& number) {
    if (const auto launch = number == 0 ? launches.end() : launches.find(correlation);
        launch != launches.end() && launch->second != 0) {
      visit(launch->second, number);
    }
  };
  for (Work& work : records.work) {
    visitOf(work.correlation, work.op.graphNode);
  }
  for (EventUse& use : records.eventUses) {
    visitOf(use.correlation, use.graphNode);
  }
}

/// Nodes are numbered as they were made, and one can be made before another that it follows. This
/// deals the numbers of those with edges out again, and changes none if all edges lead forward.
std::map<NodeKey, std::uint32_t> forwardNumbers(const std::vector<GraphEdge>& edges) {
  std::map<NodeKey, std::size_t> waitingFor;
  std::multimap<NodeKey, NodeKey> followers;
  for (const auto& [graph, from, to] : edges) {
    waitingFor.try_emplace({graph, from});
    ++waitingFor[{graph, to}];
    followers.emplace(NodeKey(graph, from), NodeKey(graph, to));
  }
  std::set<NodeKey> ready;
  for (const auto& [node, count] : waitingFor) {
    if (count == 0) {
      ready.insert(node);
    }
  }
  std::map<NodeKey, std::uint32_t> numbers;
  for (auto free = waitingFor.begin(); !ready.empty(); ++free) {
    const NodeKey node = ready.extract(ready.begin()).value();
    numbers[node] = free->first.second;
    for (auto [edge, end] = followers.equal_range(node); edge != end; ++edge) {
      if (--waitingFor[edge->second] == 0) {
        ready.insert(edge->second);
      }
    }
  }
  return numbers;
}

void numberForward(Records& records, const Launches& launches) {
  if (std::ranges::all_of(records.graphEdges,
                          [](const GraphEdge& edge) { return edge.from < edge.to; })) {
    return;
  }
  const std::map<NodeKey, std::uint32_t> numbers = forwardNumbers(records.graphEdges);
  const auto renumber = [&](std::uint32_t graph, std::uint32_t& number) {
    const auto found = numbers.find({graph, number});
    number = found == numbers.end() ? number : found->second;
  };
  forEachNode(records, launches, renumber);
  for (GraphEdge& edge : records.graphEdges) {
    renumber(edge.graph, edge.from);
    renumber(edge.graph, edge.to);
  }
}

/// Nodes that leave no record, such as empty ones, pass their own predecessors on.
void bridgeEdges(Records& records, const Launches& launches) {
  std::set<NodeKey> seen;
  forEachNode(records, launches,
              [&](std::uint32_t graph, std::uint32_t number) { seen.emplace(graph, number); });
  std::vector<GraphEdge> edges = std::exchange(records.graphEdges, {});
  std::ranges::sort(edges, {}, [](const GraphEdge& edge) { return NodeKey(edge.graph, edge.to); });
  std::map<NodeKey, std::set<std::uint32_t>> earlier;
  for (const auto& [graph, from, to] : edges) {
    if (seen.contains({graph, from})) {
      earlier[{graph, to}].insert(from);
    } else if (const auto passed = earlier.find({graph, from}); passed != earlier.end()) {
      earlier[{graph, to}].insert(passed->second.begin(), passed->second.end());
    }
  }
  for (const auto& [node, before] : earlier) {
    if (seen.contains(node)) {
      for (const std::uint32_t from : before) {
        records.graphEdges.push_back({node.first, from, node.second});
      }
    }
  }
}

void numberByStart(Records& records, const Launches& launches) {
  std::unordered_map<std::uint32_t, std::vector<Op*>> nodesOf;
  for (Work& work : records.work) {
    const auto launch = launches.find(work.correlation);
    if (launch != launches.end() && launch->second == 0) {
      nodesOf[work.correlation].push_back(&work.op);
    } else if (launch == launches.end() && work.correlation != 0) {
      work.op.graphNode = 0;  // Its launch came before the trace began.
    }
  }
  for (auto& [correlation, nodes] : nodesOf) {
    std::ranges::stable_sort(nodes, {}, &Op::start);
    for (std::uint32_t i = 0; i < nodes.size(); ++i) {
      nodes[i]->graphNode = i + 1;
    }
  }
  for (EventUse& use : records.eventUses) {
    const auto launch = use.graphNode == 0 ? launches.end() : launches.find(use.correlation);
    use.graphNode = launch == launches.end() || launch->second == 0 ? 0 : use.graphNode;
  }
}

}  // namespace

void prepareGraphs(Records& records) {
  const Launches launches = launchesIn(records);
  numberForward(records, launches);
  bridgeEdges(records, launches);
  numberByStart(records, launches);
}

}  // namespace streamscope::activity
