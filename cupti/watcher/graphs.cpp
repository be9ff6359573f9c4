#include "cupti/watcher/graphs.h"

#include <queue>

#include "cupti/watcher/transfer.h"

namespace streamscope::watcher {
namespace {

class Surveyor {
 public:
  Surveyor(CUcontext context, CodeBook& code) : context_(context), code_(code) {}

  /// Adds its nodes after `earlier`, in the order in which they were made as far as the edges
  /// allow. Returns them all.
  std::vector<std::size_t> add(CUgraph handle, const std::vector<std::size_t>& earlier) {
    std::vector<Vertex> vertices = verticesOf(handle);
    std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready;
    for (std::size_t place = 0; place < vertices.size(); ++place) {
      if (vertices[place].edgesIn == 0) {
        ready.push(place);
      }
    }
    std::vector<std::size_t> added;
    while (!ready.empty()) {
      const Vertex& vertex = vertices[ready.top()];
      ready.pop();
      added.push_back(addNode(vertex, vertex.edgesIn == 0 ? earlier : vertex.predecessors));
      for (const std::size_t place : vertex.successors) {
        vertices[place].predecessors.push_back(added.back());
        if (vertices[place].predecessors.size() == vertices[place].edgesIn) {
          ready.push(place);
        }
      }
    }
    return added;
  }

  Graph graph;

 private:
  struct Vertex {
    CUgraphNode handle = nullptr;
    std::size_t edgesIn = 0;
    bool isDependent = false;
    std::vector<std::size_t> successors;    ///< Among the vertices.
    std::vector<std::size_t> predecessors;  ///< Among the nodes.
  };

  static std::vector<Vertex> verticesOf(CUgraph handle) {
    std::size_t count = 0;
    driver().cuGraphGetNodes(handle, nullptr, &count);
    std::vector<CUgraphNode> handles(count);
    driver().cuGraphGetNodes(handle, handles.data(), &count);
    std::vector<Vertex> vertices;
    std::unordered_map<CUgraphNode, std::size_t> places;
    for (CUgraphNode each : handles) {
      places[each] = vertices.size();
      vertices.push_back({each});
    }
    driver().cuGraphGetEdges(handle, nullptr, nullptr, nullptr, &count);
    std::vector<CUgraphNode> from(count);
    std::vector<CUgraphNode> to(count);
    std::vector<CUgraphEdgeData> kinds(count);
    driver().cuGraphGetEdges(handle, from.data(), to.data(), kinds.data(), &count);
    for (std::size_t edge = 0; edge < from.size(); ++edge) {
      Vertex& later = vertices[places[to[edge]]];
      ++later.edgesIn;
      later.isDependent = kinds[edge].type == CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC;
      vertices[places[from[edge]]].successors.push_back(places[to[edge]]);
    }
    return vertices;
  }

  std::size_t addNode(const Vertex& vertex, std::vector<std::size_t> predecessors) {
    Graph::Node node{vertex.handle};
    driver().cuGraphNodeGetType(node.handle, &node.type);
    if (CUDA_KERNEL_NODE_PARAMS kernel{}; node.type == CU_GRAPH_NODE_TYPE_KERNEL) {
      driver().cuGraphKernelNodeGetParams(node.handle, &kernel);
      node.launch = launchOf(kernel, context_, code_);
      node.launch.isDependent = vertex.isDependent;
    } else if (node.type == CU_GRAPH_NODE_TYPE_EVENT_RECORD) {
      driver().cuGraphEventRecordNodeGetEvent(node.handle, &node.event);
    } else if (node.type == CU_GRAPH_NODE_TYPE_WAIT_EVENT) {
      driver().cuGraphEventWaitNodeGetEvent(node.handle, &node.event);
    } else if (CUDA_BATCH_MEM_OP_NODE_PARAMS values{};
               node.type == CU_GRAPH_NODE_TYPE_BATCH_MEM_OP) {
      driver().cuGraphBatchMemOpNodeGetParams(node.handle, &values);
      node.values = footprintOfValues({values.paramArray, values.count});
    } else if (CUgraph child = nullptr; node.type == CU_GRAPH_NODE_TYPE_GRAPH) {
      driver().cuGraphChildGraphNodeGetGraph(node.handle, &child);
      const std::vector<std::size_t> within = add(child, predecessors);
      predecessors = within.empty() ? predecessors : within;
    }
    graph.numbers[node.handle] = graph.nodes.size();
    graph.nodes.push_back(std::move(node));
    return graph.shape.add(std::move(predecessors));
  }

  CUcontext context_;
  CodeBook& code_;
};

}  // namespace

Graph Graph::survey(CUgraph graph, CUcontext context, CodeBook& code) {
  Surveyor surveyor(context, code);
  surveyor.add(graph, {});
  return std::move(surveyor.graph);
}

}  // namespace streamscope::watcher
