#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "core/4_scenario/expand/field_reader.h"
#include "core/4_scenario/program/program.h"

namespace streamscope {

/// Makes a graph of calls as CUDA's stream capture does: operations become nodes, and their streams
/// and events become edges. Unlike in CUDA, every stream is forked at the start and joined at the
/// end without being told to.
class GraphCapture {
 public:
  GraphCapture(const Program& program, std::uint32_t device)
      : program_(program), graph_{.device = device} {}

  /// Throws a `ScenarioError` at `fields`, the call's step, if a graph cannot hold it.
  void add(program::Call call, const FieldReader& fields);
  program::Graph finish() { return std::move(graph_); }

 private:
  using Nodes = std::vector<std::uint32_t>;

  const Program& program_;
  program::Graph graph_;
  std::map<Index<program::Stream>, Nodes> tails_;  ///< What each stream's next node must follow.
  std::map<Index<program::Event>, Nodes> recorded_;
};

/// A buffer that the graph uses and that an `alloc` step allocates, or null.
const program::Buffer* bufferAllocatedByStep(const program::Graph& graph, const Program& program);

}  // namespace streamscope
