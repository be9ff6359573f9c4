#include "cupti/recorder/graph_hooks.h"

#include <array>
#include <unordered_map>

#include "cupti/recorder/graph_survey.h"
#include "cupti/recorder/hook.h"
#include "cupti/tracer/cupti_library.h"
#include "cupti/tracer/record_decoder.h"
#include "cupti/tracer/record_layout.h"

namespace streamscope::recorder {
namespace {

using Node = GraphSurvey::Node;

/// The survey of the graph that CUDA is copying, within the call that this thread is making.
thread_local std::optional<GraphSurvey> beingCopied;

/// CUDA lets only one thread at a time use an executable graph, so only the finding needs a lock.
class Executables {
 public:
  GraphSurvey& operator[](CUgraphExec graph) {
    const std::scoped_lock lock(mutex_);
    return surveys_[graph];
  }
  void forget(CUgraphExec graph) {
    const std::scoped_lock lock(mutex_);
    surveys_.erase(graph);
  }

 private:
  std::mutex mutex_;
  std::unordered_map<CUgraphExec, GraphSurvey> surveys_;
};

Executables& executables() {
  static auto* const kAll = new Executables();
  return *kAll;
}

// The first arguments of several functions each.
struct Instantiation {
  CUgraphExec* made;
  CUgraph graph;
};
struct Update {
  CUgraphExec executable;
  CUgraph graph;
};
template <class Value>
struct NodeChange {
  CUgraphExec executable;
  CUgraphNode node;
  Value value;
};
struct Launch {
  CUgraphExec executable;
  CUstream stream;
};

void instantiate(const DriverCall& call) {
  beingCopied.emplace().add(call.arguments<Instantiation>().graph);
}

void instantiated(const DriverCall& call) {
  if (const std::optional<GraphSurvey> survey = std::exchange(beingCopied, {})) {
    survey->restore();
    if (call.succeeded()) {
      executables()[*call.arguments<Instantiation>().made] = *survey;
    }
  }
}

void destroy(const DriverCall& call) {
  executables().forget(call.arguments<CUgraphExec>());
}

void update(const DriverCall& call) {
  if (auto [executable, graph] = call.arguments<Update>();
      !executables()[executable].nodes.empty()) {
    beingCopied.emplace().add(graph);
  }
}

void updateChild(const DriverCall& call) {
  const auto& change = call.arguments<NodeChange<CUgraph>>();
  beingCopied.emplace().add(change.value, change.node);
}

/// An update keeps the graph's shape, so the new nodes stand for the old ones in turn.
template <bool OfChild>
void updated(const DriverCall& call) {
  const std::optional<GraphSurvey> survey = std::exchange(beingCopied, {});
  if (!survey) {
    return;
  }
  survey->restore();
  auto next = survey->nodes.begin();
  for (Node& node : executables()[call.arguments<CUgraphExec>()].nodes) {
    if (call.succeeded() && next != survey->nodes.end() &&
        (!OfChild || node.outermost == next->outermost)) {
      node.callback = next->callback;
      node.event = next->event;
      node.use = next++->use;
    }
  }
}

void changeNode(const DriverCall& call, const auto& change) {
  const auto& changed = call.arguments<NodeChange<void*>>();
  for (Node& node : executables()[changed.executable].nodes) {
    if (node.handle == changed.node && call.succeeded()) {
      change(node);
    }
  }
}

void eventSet(const DriverCall& call) {
  changeNode(call, [&](Node& node) { node.event = call.arguments<NodeChange<CUevent>>().value; });
}

/// `CUgraphNodeParams`, which older headers lack, as it is for the nodes that matter here.
struct AnyNode {
  CUgraphNodeType type;
  std::array<int, 3> reserved;
  union {
    CUDA_HOST_NODE_PARAMS callback;
    CUevent event;
    std::array<long long, 30> rest;
  };
};

thread_local TimedNode* newCallback = nullptr;

/// The program's own arguments must stay as they are, so CUDA is given a copy.
void setCallback(const DriverCall& call) {
  thread_local CUDA_HOST_NODE_PARAMS copy;
  if (auto& given = call.arguments<NodeChange<const CUDA_HOST_NODE_PARAMS*>>().value;
      given != nullptr && given->fn != nullptr) {
    copy = *std::exchange(given, &copy);
    newCallback = TimedNode::wrap(copy.fn, copy.userData);
  }
}

void callbackSet(const DriverCall& call) {
  if (TimedNode* const callback = std::exchange(newCallback, nullptr)) {
    changeNode(call, [&](Node& node) { node.callback = callback; });
  }
}

void setAnyNode(const DriverCall& call) {
  thread_local AnyNode copy;
  if (auto& given = call.arguments<NodeChange<const AnyNode*>>().value;
      given != nullptr && given->type == CU_GRAPH_NODE_TYPE_HOST && given->callback.fn != nullptr) {
    copy = *std::exchange(given, &copy);
    newCallback = TimedNode::wrap(copy.callback.fn, copy.callback.userData);
  }
}

void anyNodeSet(const DriverCall& call) {
  callbackSet(call);
  changeNode(call, [&](Node& node) {
    if (node.event != nullptr) {
      node.event = call.arguments<NodeChange<const AnyNode*>>().value->event;
    }
  });
}

void launch(const DriverCall& call) {
  const GraphSurvey& graph = executables()[call.arguments<Launch>().executable];
  const std::optional<activity::StreamKey> key = call.keyOf(call.arguments<Launch>().stream);
  const activity::StreamKey stream = key.value_or(activity::StreamKey());
  const bool isOn = call.recording.isOn();
  call.add({.stream = key, .graph = graph.isNested ? 0 : graph.id});
  for (const Node& node : graph.nodes) {
    const std::uint32_t number = numberOfNode(node.id);
    if (node.callback != nullptr) {
      node.callback->expect({{.kind = OpKind::Callback, .graphNode = number},
                             stream,
                             isOn ? call.call.correlationId : 0});
    } else {
      activity::EventUse use = Handles::instance().use(node.event, node.use);
      use.stream = stream;
      use.graphNode = number;
      call.add(&activity::Records::eventUses, use);
    }
  }
  if (isOn && graph.hasConditions && cupti().version < record_layout::kConditionalBodies) {
    call.recording.noteLoss(
        "the work within conditional nodes of graphs is missing: the program has a CUPTI older "
        "than 12.8, which makes no record of it");
  }
}

void launched(const DriverCall& call) {
  if (!call.succeeded()) {
    for (const Node& node : executables()[call.arguments<Launch>().executable].nodes) {
      if (node.callback != nullptr) {
        node.callback->takeBack();
      }
    }
  }
}

constexpr std::array kGraphHooks{
    Hook{"cuGraphInstantiate", instantiate, instantiated},
    Hook{"cuGraphInstantiate_v2", instantiate, instantiated},
    Hook{"cuGraphInstantiateWithFlags", instantiate, instantiated},
    Hook{"cuGraphInstantiateWithParams", instantiate, instantiated},
    Hook{"cuGraphExecDestroy", destroy},
    Hook{"cuGraphExecUpdate", update, updated<false>},
    Hook{"cuGraphExecUpdate_v2", update, updated<false>},
    Hook{"cuGraphExecChildGraphNodeSetParams", updateChild, updated<true>},
    Hook{"cuGraphExecEventRecordNodeSetEvent", nullptr, eventSet},
    Hook{"cuGraphExecEventWaitNodeSetEvent", nullptr, eventSet},
    Hook{"cuGraphExecHostNodeSetParams", setCallback, callbackSet},
    Hook{"cuGraphExecNodeSetParams", setAnyNode, anyNodeSet},
    Hook{"cuGraphLaunch", launch, launched},
};

}  // namespace

std::span<const Hook> graphHooks() {
  return kGraphHooks;
}

void onNodeCopied(const CUpti_GraphData& graph) {
  if (beingCopied) {
    beingCopied->copied(idOf(graph.originalNode), idOf(graph.node));
  }
}

void onEdgeMade(Recording& recording, const CUpti_GraphData& graph) {
  const std::uint64_t node = idOf(graph.node);
  if (const std::uint64_t earlier = idOf(graph.dependency);
      graphOfNode(earlier) == graphOfNode(node)) {
    recording.note([&](activity::Records& records) {
      records.graphEdges.push_back({graphOfNode(node), numberOfNode(earlier), numberOfNode(node)});
    });
  }
}

}  // namespace streamscope::recorder
