// Launching a graph, and running its nodes.

#include <algorithm>

#include "core/4_scenario/program/api_calls.h"
#include "core/4_scenario/sim/driver.h"

namespace streamscope::sim {

using namespace program;

struct Driver::GraphRun {
  const Graph& graph;
  Site site;
  OpId firstOp;
  std::uint32_t queue;
  std::vector<Gate> ended;
  std::vector<std::shared_ptr<Milestones>> milestones;
  Counter& hostCopies;  ///< Lives only until the last of those has ended.
};

Task Driver::launchGraph(Site site) {
  const program::Call& call = world_.program[site.position];
  const Graph& graph = world_.program[call.as<LaunchGraph>()->graph];
  HardwareQueue& queue = streams.chooseQueue(call.stream, Unit::Sms);
  OpId firstOp;
  for (std::uint32_t node = 0; node < graph.nodes.size(); ++node) {
    firstOp = std::min(firstOp, world_.recorder.addOp(site.row, graph.nodes[node].call, node + 1));
  }
  co_await roomIn(queue, site.row);
  const Nanos cost =
      profile_.graphCall + profile_.graphCallPerNode * static_cast<Nanos>(graph.nodes.size());
  Counter hostCopies;
  const ItemId item =
      submit(call.stream, &queue, cost, runGraph(site, firstOp, queue.number, hostCopies), firstOp);
  co_await agenda_.after(cost);
  // The launching thread moves these bytes itself, just as it does outside a graph.
  const auto ofHost = std::ranges::count_if(graph.nodes, [this](const Graph::Node& node) {
    return isStaged(node.call) || isWithinHost(node.call);
  });
  co_await hostCopies.reached(ofHost);
  if (hostWaitOf(call, world_.program, Certainty::Usual) == HostWait::Completion) {
    co_await awaitReturn(item);
  }
}

Task Driver::runGraph(Site site, OpId firstOp, std::uint32_t queue, Counter& hostCopies) {
  const Graph& graph = world_.program[world_.program[site.position].as<LaunchGraph>()->graph];
  GraphRun run{graph, site, firstOp, queue, std::vector<Gate>(graph.nodes.size()), {}, hostCopies};
  run.milestones.resize(world_.hasDependentLaunches ? graph.nodes.size() : 0);
  // Branches run in queues of their own, which must be forked and joined.
  const bool branches = std::ranges::any_of(graph.nodes, [&](const Graph::Node& node) {
    return node.call.stream != graph.nodes.front().call.stream;
  });
  co_await agenda_.after(branches ? profile_.crossGap : profile_.streamGap);
  for (std::size_t node = 0; node < graph.nodes.size(); ++node) {
    world_.holds.launchedWith(OpId(firstOp.value() + node), firstOp);
    agenda_.spawn(runNode(run, node));
  }
  for (Gate& node : run.ended) {
    co_await node.opened();
  }
}

Nanos Driver::gapBefore(const Graph& graph, std::size_t node) {
  const auto gapAt = [&](const program::Call& call) {
    if (call.is<Callback>() || streams.gpuOf(call.stream).unitFor(call) != Unit::Sms) {
      return profile_.crossGap;
    }
    return call.is<Kernel>() || graph.nodes[node].after.empty() ? profile_.graphGap
                                                                : 2 * profile_.streamGap;
  };
  Nanos gap = gapAt(graph.nodes[node].call);
  for (const std::uint32_t earlier : graph.nodes[node].after) {
    gap = std::max(gap, gapAt(graph.nodes[earlier].call));
  }
  return gap;
}

Task Driver::runNode(GraphRun& run, std::size_t node) {
  const program::Call& call = run.graph.nodes[node].call;
  const Index<program::Stream> stream = world_.program[run.site.position].stream;
  const OpId op(run.firstOp.value() + node);
  const Nanos launched = agenda_.now();
  BlockScheduler::Launch launch =
      launchOf(call, run.site.position, op, run.graph.hasNodePriorities ? call.stream : stream);
  if (launch.own) {
    run.milestones[node] = launch.own;
    if (call.as<Kernel>()->dependence != Dependence::Ordinary) {
      launch.primary = run.milestones[run.graph.nodes[node].after.front()];
    }
  }
  for (const std::uint32_t earlier : run.graph.nodes[node].after) {
    Gate& release = launch.primary ? launch.primary->triggered : run.ended[earlier];
    co_await release.opened();
  }
  world_.holds.held(op, Cause::GraphEdge, launched);
  co_await agenda_.after(gapBefore(run.graph, node));
  if (isWithinHost(call)) {
    co_await runHostCopy(*call.as<Copy>(), op);
    run.hostCopies.increment(agenda_);
  } else if (isStaged(call)) {
    Gpu& gpu = streams.gpuOf(stream);
    const bool upload = gpu.unitFor(call) == Unit::Upload;
    const Region& host = upload ? call.as<Copy>()->from : call.as<Copy>()->to;
    co_await gpu.copy(gpu.unitFor(call), host.bytes(), host.rows, op, run.queue,
                      profile_.stageCall + stagingTime(host, host.bytes(), upload));
    run.hostCopies.increment(agenda_);
  } else {
    co_await runOperation(call, launch, run.queue);
  }
  run.ended[node].open(agenda_);
}

}  // namespace streamscope::sim
