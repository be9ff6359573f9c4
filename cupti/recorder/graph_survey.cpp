#include "cupti/recorder/graph_survey.h"

#include "cupti/recorder/driver.h"
#include "cupti/tracer/record_decoder.h"

namespace streamscope::recorder {
namespace {

constexpr int kConditionalNode = 13;  // Headers name it from CUDA 12.3 on.

std::vector<CUgraphNode> nodesOf(CUgraph graph) {
  std::size_t count = 0;
  driver().cuGraphGetNodes(graph, nullptr, &count);
  std::vector<CUgraphNode> nodes(count);
  if (count > 0) {
    driver().cuGraphGetNodes(graph, nodes.data(), &count);
  }
  return nodes;
}

TimedNode* timeCallbackOf(CUgraphNode node) {
  CUDA_HOST_NODE_PARAMS callback{};
  if (driver().cuGraphHostNodeGetParams(node, &callback) != CUDA_SUCCESS) {
    return nullptr;
  }
  TimedNode* const timed = TimedNode::wrap(callback.fn, callback.userData);
  driver().cuGraphHostNodeSetParams(node, &callback);
  return timed;
}

}  // namespace

void GraphSurvey::add(CUgraph graph, CUgraphNode outermost) {
  for (CUgraphNode handle : nodesOf(graph)) {
    Node node{handle, outermost != nullptr ? outermost : handle};
    CUgraphNodeType type{};
    driver().cuGraphNodeGetType(handle, &type);
    if (type == CU_GRAPH_NODE_TYPE_HOST) {
      node.callback = timeCallbackOf(handle);
    } else if (type == CU_GRAPH_NODE_TYPE_EVENT_RECORD) {
      driver().cuGraphEventRecordNodeGetEvent(handle, &node.event);
    } else if (type == CU_GRAPH_NODE_TYPE_WAIT_EVENT) {
      node.use = MarkKind::Wait;
      driver().cuGraphEventWaitNodeGetEvent(handle, &node.event);
    } else if (type == CU_GRAPH_NODE_TYPE_GRAPH) {
      CUgraph child = nullptr;
      driver().cuGraphChildGraphNodeGetGraph(handle, &child);
      add(child, node.outermost);
      isNested = true;
    } else if (static_cast<int>(type) == kConditionalNode) {
      isNested = hasConditions = true;
    }
    if (node.callback != nullptr || node.event != nullptr) {
      node.id = idOf(handle);
      nodes.push_back(node);
    }
  }
}

void GraphSurvey::restore() const {
  for (const Node& node : nodes) {
    if (node.callback != nullptr) {
      const CUDA_HOST_NODE_PARAMS original = node.callback->original();
      driver().cuGraphHostNodeSetParams(node.handle, &original);
    }
  }
}

void GraphSurvey::copied(std::uint64_t original, std::uint64_t copy) {
  id = graphOfNode(copy);
  for (Node& node : nodes) {
    node.id = node.id == original ? copy : node.id;
  }
}

std::uint64_t idOf(CUgraphNode node) {
  std::uint64_t id = 0;
  cupti().cuptiGetGraphNodeId(node, &id);
  return id;
}

}  // namespace streamscope::recorder
