#pragma once

#include <cstdint>
#include <vector>

#include <cuda.h>

#include "cupti/recorder/timed_callback.h"

namespace streamscope::recorder {

/// What the launches of a graph do of which CUPTI makes no record.
struct GraphSurvey {
  /// One that runs a callback, records an event or waits for one.
  struct Node {
    CUgraphNode handle = nullptr;
    CUgraphNode outermost = nullptr;  ///< Itself, or the node of the child graph that it is in.
    std::uint64_t id = 0;             ///< CUPTI's, of its latest copy.
    TimedNode* callback = nullptr;
    CUevent event = nullptr;
    MarkKind use = MarkKind::Record;
  };

  /// Looks through a graph, or through the child graph that is to be the node `outermost`. It puts
  /// timed callbacks in place of the graph's own, for CUDA to copy, until `restore`.
  void add(CUgraph graph, CUgraphNode outermost = nullptr);
  void restore() const;

  /// CUDA has copied a node. What is launched is a copy of the graph that was built.
  void copied(std::uint64_t original, std::uint64_t copy);

  std::vector<Node> nodes;
  std::uint32_t id = 0;  ///< CUPTI's, of the graph's latest copy.
  /// It has child graphs or conditions. CUDA then rearranges it, and does not tell of the edges.
  bool isNested = false;
  bool hasConditions = false;
};

std::uint64_t idOf(CUgraphNode node);

}  // namespace streamscope::recorder
