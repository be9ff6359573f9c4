#pragma once

#include <unordered_map>

#include "core/3_trace/races/program_order.h"
#include "cupti/watcher/kernel_watch.h"
#include "cupti/watcher/transfer.h"

namespace streamscope::watcher {

/// The graph from which executable ones were made.
struct GraphSource {
  explicit GraphSource(CUgraph graph) : handle(graph) {}
  GraphSource(const GraphSource&) = delete;
  GraphSource& operator=(const GraphSource&) = delete;
  ~GraphSource() {
    if (isAdopted) {
      driver().cuGraphDestroy(handle);
    }
  }

  CUgraph handle;
  bool isAdopted = false;  ///< The program is done with it.
};

/// What is known of an executable graph before it is launched. Child graphs are taken apart.
struct Graph {
  struct Node {
    [[nodiscard]] std::string_view label() const;

    CUgraphNode handle = nullptr;
    CUgraphNodeType type = CU_GRAPH_NODE_TYPE_EMPTY;
    FrameId stack;  ///< Of the call that made it.
    bool isEnabled = true;
    Launch launch;      ///< Of a kernel.
    Transfer transfer;  ///< Of a copy, a memset or a free.
    CUevent event = nullptr;
    races::Footprint values;  ///< Of stream memory operations.
  };

  /// It calls CUDA, and so needs the watcher's lock to be free.
  static Graph survey(CUgraph graph, CUcontext context, CodeBook& code, const MemoryMap& memory);

  std::shared_ptr<GraphSource> source;
  races::WorkPtr lastLaunch;  ///< Its launches are in order, whatever their streams.
  races::GraphShape shape;
  std::vector<Node> nodes;
  std::unordered_map<CUgraphNode, std::size_t> numbers;
};

/// Null unless it is the node of a child graph.
CUgraph childOf(CUgraphNode node);

/// Each node of a graph with that of its clone, and likewise for their child graphs. It calls CUDA.
std::vector<std::pair<CUgraphNode, CUgraphNode>> twinNodesOf(CUgraph original, CUgraph clone);

/// Of a kernel node, from `CUDA_KERNEL_NODE_PARAMS` of any version but the first.
template <class Parameters>
Launch launchOf(const Parameters& node, CUcontext context, CodeBook& code) {
  Launch launch{node.func != nullptr ? code.kernelFor(node.func, context)
                                     : code.kernelFor(reinterpret_cast<CUfunction>(node.kern),
                                                      node.ctx != nullptr ? node.ctx : context),
                {node.gridDimX, node.gridDimY, node.gridDimZ, node.blockDimX, node.blockDimY,
                 node.blockDimZ, node.sharedMemBytes}};
  launch.words = launch.kernel->wordsOf(node.kernelParams, node.extra);
  return launch;
}

}  // namespace streamscope::watcher
