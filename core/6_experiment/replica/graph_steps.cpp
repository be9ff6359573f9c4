// The part of WorkSteps that builds a graph again, by streams and events.

#include <algorithm>

#include <fmt/core.h>

#include "core/6_experiment/replica/work_steps.h"

namespace streamscope::replica {

std::set<OpId> WorkSteps::predecessorsInGraph(OpId id) const {
  std::set<OpId> earlier;
  for (const auto [from, cause] : graph_.linksOf(graph_.nodeOf(id))) {
    if (cause == Cause::GraphEdge && graph_[from].kind == Dependencies::Kind::Op) {
      earlier.insert(graph_[from].holder);
    }
  }
  if (const Wait release = run_.analysis.waits.releaseOf(id);
      release.cause == Cause::GraphEdge && release.blocker < id &&
      trace_.ops[release.blocker].call == trace_.ops[id].call) {
    earlier.insert(release.blocker);
  }
  return earlier;
}

/// The first is the stream of the launch.
std::string WorkSteps::branch(StreamId launchedOn, std::size_t number) {
  if (number == 0) {
    return stream(launchedOn);
  }
  std::string name = fmt::format("branch{}_of_{}", number, launchedOn.value());
  const std::uint32_t device = trace_.streams[launchedOn].device.value();
  streams_.set(name, makeStep({}, {{"non_blocking", "true"},
                                   {"device", device == 0 ? "" : std::to_string(device)}})
                         .fields);
  return name;
}

Step WorkSteps::graph(OpId first, OpId last) {
  const StreamId own = trace_.ops[first].stream;
  const auto event = [&](StepKind kind, std::string name, std::size_t onBranch) {
    return makeStep(kind, {{"event", std::move(name)}, {"stream", branch(own, onBranch)}});
  };
  const auto after = [](OpId node) { return fmt::format("node{}", node.value()); };

  // Each node goes on with the branch of a node that it follows, if that is still its last.
  std::vector<OpId> ends;
  std::map<OpId, std::vector<Step>> steps;
  std::map<OpId, std::size_t> branches;
  std::set<OpId> awaited;
  const auto waitFor = [&](OpId node, std::size_t onBranch, std::vector<Step>& into) {
    if (branches[node] != onBranch) {
      awaited.insert(node);
      into.push_back(event(StepKind::Wait, after(node), onBranch));
    }
  };
  const std::string fork = fmt::format("fork{}", first.value());
  for (OpId id = first; id != last; id = OpId(id.value() + 1)) {
    const std::set<OpId> earlier = predecessorsInGraph(id);
    const std::size_t number = branches[id] =
        std::ranges::find_first_of(ends, earlier) - ends.begin();
    ends.resize(std::max(ends.size(), number + 1));
    ends[number] = id;
    if (earlier.empty() && number > 0) {
      steps[id].push_back(event(StepKind::Wait, fork, number));
    }
    std::ranges::for_each(earlier, [&](OpId node) { waitFor(node, number, steps[id]); });
    add(id, branch(own, number), steps[id]);
  }
  std::vector<Step> joins;
  std::ranges::for_each(ends, [&](OpId node) { waitFor(node, 0, joins); });

  Step launch = makeStep(StepKind::Graph, {{"stream", stream(own)}});
  if (ends.size() > 1) {
    launch.body.push_back(event(StepKind::Record, fork, 0));
  }
  for (auto& [id, ofNode] : steps) {
    std::ranges::move(ofNode, std::back_inserter(launch.body));
    if (awaited.contains(id)) {
      launch.body.push_back(event(StepKind::Record, after(id), branches[id]));
    }
  }
  std::ranges::move(joins, std::back_inserter(launch.body));
  return launch;
}

}  // namespace streamscope::replica
