#include <array>

#include "cupti/watcher/call.h"

namespace streamscope::watcher {
namespace {

constexpr std::string_view kConditionalNode = "a conditional node of a graph";

void afterNodeAdded(Call& call) {
  if (call.succeeded()) {
    call.stack = call.watcher.journal.stackHere();
    const std::unique_lock held = call.watcher.lock();
    call.watcher.nodeStacks[*call.arguments<cuGraphAddKernelNode_v2_params>().phGraphNode] =
        call.stack;
  }
}

void inheritStacks(Call& call, CUgraph original, CUgraph clone) {
  const auto twins = twinNodesOf(original, clone);
  const std::unique_lock held = call.watcher.lock();
  for (const auto& [node, twin] : twins) {
    call.watcher.nodeStacks[twin] = call.watcher.nodeStacks[node];
  }
}

void afterClone(Call& call) {
  if (const auto& arguments = call.arguments<cuGraphClone_params>(); call.succeeded()) {
    inheritStacks(call, arguments.originalGraph, *arguments.phGraphClone);
  }
}

void afterChildAdded(Call& call) {
  if (const auto& arguments = call.arguments<cuGraphAddChildGraphNode_params>(); call.succeeded()) {
    inheritStacks(call, arguments.childGraph, childOf(*arguments.phGraphNode));
  }
}

/// An executable graph is set up for its kernels as they are then, and patched ones need more.
void survey(Call& call, CUgraph handle) {
  const auto graph = std::make_shared<Graph>(
      Graph::survey(handle, call.data->context, call.watcher.code, call.watcher.memory));
  const std::unique_lock held = call.watcher.lock();
  for (Graph::Node& node : graph->nodes) {
    if (const auto made = call.watcher.nodeStacks.find(node.handle);
        made != call.watcher.nodeStacks.end()) {
      node.stack = made->second;
    }
    if (node.launch.kernel && node.launch.kernel->module) {
      const std::shared_ptr<Module>& module = node.launch.kernel->module;
      call.watcher.contextFor(module->context)->kernels.ensurePatched(module);
    }
  }
  call.graph = graph;
}

void beforeInstantiation(Call& call) {
  survey(call, call.arguments<cuGraphInstantiateWithFlags_params>().hGraph);
}

void afterInstantiation(Call& call) {
  if (call.succeeded()) {
    const std::unique_lock held = call.watcher.lock();
    const auto& arguments = call.arguments<cuGraphInstantiateWithFlags_params>();
    std::weak_ptr<GraphSource>& known = call.watcher.graphSources[arguments.hGraph];
    known = call.graph->source =
        known.expired() ? std::make_shared<GraphSource>(arguments.hGraph) : known.lock();
    call.watcher.graphs[*arguments.phGraphExec] = call.graph;
  }
}

/// Replaces the graph of a call whose first argument is an executable one, as a launch on another
/// thread may still be reading it.
void change(Call& call, const auto& edit) {
  const std::unique_lock held = call.watcher.lock();
  const auto found =
      call.watcher.graphs.find(call.arguments<cuGraphExecDestroy_params>().hGraphExec);
  if (call.succeeded() && found != call.watcher.graphs.end()) {
    if (found->second.use_count() > 1) {
      found->second = std::make_shared<Graph>(*found->second);
    }
    edit(*found->second);
  }
}

void changeNode(Call& call, CUgraphNode handle, const auto& edit) {
  change(call, [&](Graph& graph) {
    if (const auto number = graph.numbers.find(handle); number != graph.numbers.end()) {
      edit(graph.nodes[number->second]);
    }
  });
}

void beforeUpdate(Call& call) {
  survey(call, call.arguments<cuGraphExecUpdate_v2_params>().hGraph);
}

/// Launches go on naming the nodes of the first graph, and those that were disabled stay so.
void afterUpdate(Call& call) {
  change(call, [&](Graph& graph) {
    if (call.graph->nodes.size() == graph.nodes.size()) {
      for (auto fresh = call.graph->nodes.begin(); Graph::Node & node : graph.nodes) {
        fresh->isEnabled = node.isEnabled;
        node = std::move(*fresh++);
      }
    }
  });
}

void setKernel(Call& call, CUgraphNode handle, const auto& parameters) {
  Launch launch = launchOf(parameters, call.data->context, call.watcher.code);
  changeNode(call, handle, [&](Graph::Node& node) {
    launch.isDependent = node.launch.isDependent;
    node.launch = std::move(launch);
  });
}

void afterKernelSet(Call& call) {
  if (const auto& arguments = call.arguments<cuGraphExecKernelNodeSetParams_v2_params>();
      call.succeeded()) {
    setKernel(call, arguments.hNode, *arguments.nodeParams);
  }
}

void setTransfer(Call& call, CUgraphNode handle, const auto& parameters) {
  changeNode(call, handle, [&](Graph::Node& node) {
    node.transfer = {};
    node.transfer.add(parameters, call.watcher.memory);
  });
}

void afterCopySet(Call& call) {
  if (const auto& arguments = call.arguments<cuGraphExecMemcpyNodeSetParams_params>();
      call.succeeded()) {
    setTransfer(call, arguments.hNode, *arguments.copyParams);
  }
}

void afterMemsetSet(Call& call) {
  if (const auto& arguments = call.arguments<cuGraphExecMemsetNodeSetParams_params>();
      call.succeeded()) {
    setTransfer(call, arguments.hNode, *arguments.memsetParams);
  }
}

void afterEnabling(Call& call) {
  const auto& arguments = call.arguments<cuGraphNodeSetEnabled_params>();
  changeNode(call, arguments.hNode,
             [&](Graph::Node& node) { node.isEnabled = arguments.isEnabled != 0; });
}

void afterEventSet(Call& call) {
  const auto& arguments = call.arguments<cuGraphExecEventWaitNodeSetEvent_params>();
  changeNode(call, arguments.hNode, [&](Graph::Node& node) { node.event = arguments.event; });
}

void afterUnknownChange(Call& call) {
  const std::unique_lock held = call.watcher.lock();
  call.watcher.journal.noteLoss(std::string(withoutVersion(call.data->functionName)) +
                                " is not followed");
}

void afterNodeSet(Call& call) {
  if (!call.succeeded()) {
    return;
  }
  const auto& arguments = call.arguments<cuGraphExecNodeSetParams_params>();
  const CUgraphNodeParams& parameters = *arguments.nodeParams;
  if (parameters.type == CU_GRAPH_NODE_TYPE_KERNEL) {
    setKernel(call, arguments.hNode, parameters.kernel);
  } else if (parameters.type == CU_GRAPH_NODE_TYPE_MEMCPY) {
    setTransfer(call, arguments.hNode, parameters.memcpy.copyParams);
  } else if (parameters.type == CU_GRAPH_NODE_TYPE_MEMSET) {
    setTransfer(call, arguments.hNode, parameters.memset);
  } else if (parameters.type != CU_GRAPH_NODE_TYPE_HOST) {
    afterUnknownChange(call);
  }
}

/// A launch names its nodes only while the graph that it was made from lasts. So the program is
/// given an empty graph to destroy in its place.
void beforeSourceEnds(Call& call) {
  auto& handle = const_cast<CUgraph&>(call.arguments<cuGraphDestroy_params>().hGraph);
  const std::unique_lock held = call.watcher.lock();
  const auto found = call.watcher.graphSources.find(handle);
  if (found == call.watcher.graphSources.end()) {
    return;
  }
  if (const std::shared_ptr<GraphSource> source = found->second.lock()) {
    source->isAdopted = driver().cuGraphCreate(&handle, 0) == CUDA_SUCCESS;
  }
  call.watcher.graphSources.erase(found);
}

void beforeGraphEnds(Call& call) {
  const std::unique_lock held = call.watcher.lock();
  if (const auto graph =
          call.watcher.graphs.extract(call.arguments<cuGraphExecDestroy_params>().hGraphExec)) {
    call.graph = graph.mapped();  // Its source goes with the call, when the lock is free.
  }
}

void beforeGraph(Call& call) {
  const auto& arguments = call.arguments<cuGraphLaunch_params>();
  if (!call.enterWork(arguments.hStream)) {
    return;
  }
  const std::unique_lock held = call.watcher.lock();
  const auto found = call.watcher.graphs.find(arguments.hGraph);
  call.graph = found != call.watcher.graphs.end() ? found->second : std::make_shared<Graph>();
  call.nodes.reserve(call.graph->nodes.size());
  for (const Graph::Node& node : call.graph->nodes) {
    Call::NodeRun& run = call.nodes.emplace_back();
    if (node.isEnabled && (node.launch.kernel || !node.values.empty())) {
      run.plan = call.plans.each.size();
      call.plans.each.push_back({node.launch.kernel ? &node.launch : nullptr, node.values});
      const Module* const module = node.launch.kernel ? node.launch.kernel->module.get() : nullptr;
      call.plans.each.back().isOfOtherContext =
          module != nullptr && call.watcher.contextFor(module->context) != call.stream->context;
    }
  }
  KernelWatch& kernels = call.stream->context->kernels;
  kernels.prepare(call.plans);
  if (call.plans.tickets > 0) {
    call.dataOfGraph = kernels.probe()->dataForGraph(call.plans.firstTicket, call.plans.tickets);
  }
}

std::vector<races::ProgramOrder::NodeFacts> factsOfNodes(const Call& call) {
  std::vector<races::ProgramOrder::NodeFacts> facts;
  facts.reserve(call.nodes.size());
  for (const Graph::Node& node : call.graph->nodes) {
    auto& own = facts.emplace_back();
    own.origin = call.originOf(node.label());
    own.origin.nodeStack = node.stack;
    own.skipsWait = node.launch.kernel && node.launch.skipsWait();
    if (node.type == CU_GRAPH_NODE_TYPE_WAIT_EVENT) {
      own.awaited = call.watcher.events[node.event].covered;
    }
  }
  return facts;
}

void issueNodes(Call& call) {
  Watcher& watcher = call.watcher;
  const std::vector<races::WorkPtr> works = watcher.order.launch(
      call.stream->number, call.graph->shape, factsOfNodes(call), call.graph->lastLaunch);
  call.graph->lastLaunch = watcher.order.lastOf(call.stream->number);
  for (std::size_t number = 0; number < works.size(); ++number) {
    const Graph::Node& node = call.graph->nodes[number];
    const Call::NodeRun& run = call.nodes[number];
    if (run.plan && node.launch.kernel && !run.isArmed) {
      watcher.journal.count(node.launch.kernel->name, Coverage::Unknown);
      watcher.finder.give(works[number], {});
    } else if (run.plan) {
      call.stream->context->kernels.issued(call.plans.each[*run.plan], works[number]);
    } else {
      watcher.finder.give(works[number],
                          node.isEnabled ? node.transfer.footprint : races::Footprint());
    }
    if (node.type == CU_GRAPH_NODE_TYPE_EVENT_RECORD) {
      watcher.events[node.event].covered = {works[number]};
    } else if (node.type == CU_GRAPH_NODE_TYPE_CONDITIONAL) {
      watcher.journal.count(kConditionalNode, Coverage::Unknown);
    }
  }
  call.describe({.kind = OpKind::Kernel}, "graph");
}

void afterGraph(Call& call) {
  if (call.stream) {
    call.stream->context->kernels.endCall();
    if (const std::unique_lock held = call.watcher.lock(); call.succeeded()) {
      issueNodes(call);
    }
  }
  call.leaveWork();
}

void afterCaptureBegins(Call& call) {
  call.watcher.captures -= call.succeeded() ? 0 : 1;
}

/// A capture that has failed ends too.
void afterCaptureEnds(Call& call) {
  const CUresult result = *static_cast<const CUresult*>(call.data->functionReturnValue);
  const bool hasEnded = result == CUDA_SUCCESS || result == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED ||
                        result == CUDA_ERROR_STREAM_CAPTURE_UNJOINED;
  call.watcher.captures -= hasEnded ? 1 : 0;
}

void beforeCaptureBegins(Call& call) {
  const std::unique_lock held = call.watcher.lock();  // Another thread may be waiting for the GPU.
  ++call.watcher.captures;
}

constexpr std::array kGraphHooks{
    Hook{"cuStreamBeginCapture*", beforeCaptureBegins, afterCaptureBegins},
    Hook{"cuStreamEndCapture", nullptr, afterCaptureEnds},
    Hook{"cuGraphClone", nullptr, afterClone},
    Hook{"cuGraphAddChildGraphNode", nullptr, afterChildAdded},
    Hook{"cuGraphAdd*Node*", nullptr, afterNodeAdded},
    Hook{"cuGraphInstantiate*", beforeInstantiation, afterInstantiation},
    Hook{"cuGraphExecUpdate*", beforeUpdate, afterUpdate},
    Hook{"cuGraphExecKernelNodeSetParams_v2", nullptr, afterKernelSet},
    Hook{"cuGraphExecMemcpyNodeSetParams", nullptr, afterCopySet},
    Hook{"cuGraphExecMemsetNodeSetParams", nullptr, afterMemsetSet},
    Hook{"cuGraphNodeSetEnabled", nullptr, afterEnabling},
    Hook{"cuGraphExecNodeSetParams", nullptr, afterNodeSet},
    Hook{"cuGraphExecEvent*NodeSetEvent", nullptr, afterEventSet},
    Hook{"cuGraphExecKernelNodeSetParams", nullptr, afterUnknownChange},
    Hook{"cuGraphExecChildGraphNodeSetParams", nullptr, afterUnknownChange},
    Hook{"cuGraphExecBatchMemOpNodeSetParams", nullptr, afterUnknownChange},
    Hook{"cuGraphDestroy", beforeSourceEnds},
    Hook{"cuGraphExecDestroy", beforeGraphEnds},
    Hook{"cuGraphLaunch", beforeGraph, afterGraph},
};

}  // namespace

std::span<const Hook> graphHooks() {
  return kGraphHooks;
}

}  // namespace streamscope::watcher
