#include "cupti/watcher/graphs.h"

#include <algorithm>
#include <queue>

namespace streamscope::watcher {
namespace {

std::vector<CUgraphNode> nodesOf(CUgraph graph) {
  std::size_t count = 0;
  driver().cuGraphGetNodes(graph, nullptr, &count);
  std::vector<CUgraphNode> nodes(count);
  driver().cuGraphGetNodes(graph, nodes.data(), &count);
  return nodes;
}

class Surveyor {
 public:
  Surveyor(CUcontext context, CodeBook& code, const MemoryMap& memory)
      : context_(context), code_(code), memory_(memory) {}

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
    std::vector<Vertex> vertices;
    std::unordered_map<CUgraphNode, std::size_t> places;
    for (CUgraphNode each : nodesOf(handle)) {
      places[each] = vertices.size();
      vertices.push_back({each});
    }
    std::size_t count = 0;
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

  Transfer transferOf(const Graph::Node& node) {
    Transfer transfer;
    if (node.type == CU_GRAPH_NODE_TYPE_MEMCPY) {
      CUDA_MEMCPY3D copy{.srcMemoryType = CU_MEMORYTYPE_ARRAY,
                         .dstMemoryType = CU_MEMORYTYPE_ARRAY};
      driver().cuGraphMemcpyNodeGetParams(node.handle, &copy);
      transfer.add(copy, memory_);
    } else if (CUDA_MEMSET_NODE_PARAMS fill{}; node.type == CU_GRAPH_NODE_TYPE_MEMSET) {
      driver().cuGraphMemsetNodeGetParams(node.handle, &fill);
      transfer.add(fill, memory_);
    } else if (CUDA_MEM_ALLOC_NODE_PARAMS block{}; node.type == CU_GRAPH_NODE_TYPE_MEM_ALLOC) {
      driver().cuGraphMemAllocNodeGetParams(node.handle, &block);
      blockSizes_[block.dptr] = block.bytesize;
    } else if (CUdeviceptr freed = 0; node.type == CU_GRAPH_NODE_TYPE_MEM_FREE) {
      driver().cuGraphMemFreeNodeGetParams(node.handle, &freed);
      const Bytes size = blockSizes_.try_emplace(freed, 1).first->second;
      transfer.footprint = {races::Access::to(Touch::Free, {freed, size})};
    }
    return transfer;
  }

  std::size_t addNode(const Vertex& vertex, std::vector<std::size_t> predecessors) {
    Graph::Node node{vertex.handle};
    driver().cuGraphNodeGetType(node.handle, &node.type);
    node.transfer = transferOf(node);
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
    } else if (node.type == CU_GRAPH_NODE_TYPE_GRAPH) {
      const std::vector<std::size_t> within = add(childOf(node.handle), predecessors);
      predecessors = within.empty() ? predecessors : within;
    }
    graph.numbers[node.handle] = graph.nodes.size();
    graph.nodes.push_back(std::move(node));
    return graph.shape.add(std::move(predecessors));
  }

  CUcontext context_;
  CodeBook& code_;
  const MemoryMap& memory_;
  /// Of a block from another graph, only the first byte is known.
  std::unordered_map<CUdeviceptr, Bytes> blockSizes_;
};

}  // namespace

std::string_view Graph::Node::label() const {
  if (launch.kernel) {
    return launch.kernel->name;
  }
  return type == CU_GRAPH_NODE_TYPE_MEM_FREE ? "free" : transfer.label();
}

Graph Graph::survey(CUgraph graph, CUcontext context, CodeBook& code, const MemoryMap& memory) {
  Surveyor surveyor(context, code, memory);
  surveyor.add(graph, {});
  return std::move(surveyor.graph);
}

CUgraph childOf(CUgraphNode node) {
  CUgraphNodeType type = CU_GRAPH_NODE_TYPE_EMPTY;
  CUgraph child = nullptr;
  if (driver().cuGraphNodeGetType(node, &type); type == CU_GRAPH_NODE_TYPE_GRAPH) {
    driver().cuGraphChildGraphNodeGetGraph(node, &child);
  }
  return child;
}

std::vector<std::pair<CUgraphNode, CUgraphNode>> twinNodesOf(CUgraph original, CUgraph clone) {
  std::vector<std::pair<CUgraphNode, CUgraphNode>> twins;
  for (CUgraphNode node : nodesOf(original)) {
    CUgraphNode twin = nullptr;
    if (driver().cuGraphNodeFindInClone(&twin, node, clone) == CUDA_SUCCESS) {
      twins.emplace_back(node, twin);
      if (CUgraph child = childOf(node)) {
        std::ranges::copy(twinNodesOf(child, childOf(twin)), std::back_inserter(twins));
      }
    }
  }
  return twins;
}

}  // namespace streamscope::watcher
