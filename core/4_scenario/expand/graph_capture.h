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
  /// `fields` is the `graph` step, which launches on `stream`.
  GraphCapture(const Program& program, Index<program::Stream> stream, const FieldReader& fields);

  /// Throws a `ScenarioError` at `fields`, the call's step, if a graph cannot hold it.
  void add(program::Call call, const FieldReader& fields);
  program::Graph finish() { return std::move(graph_); }

 private:
  using Nodes = std::vector<std::uint32_t>;

  void refuseGreenContext(Index<program::Stream> stream, const FieldReader& fields) const;
  void settleDependence(program::Call& call, const Nodes& after, const FieldReader& fields) const;

  const Program& program_;
  program::Graph graph_;
  std::map<Index<program::Stream>, Nodes> tails_;  ///< What each stream's next node must follow.
  std::map<Index<program::Event>, Nodes> recorded_;
};

/// Whether cudaGraphExecUpdate can make the one of the other.
bool haveOneShape(const program::Graph& a, const program::Graph& b);

/// A buffer that the graph uses and that an `alloc` step allocates, or null.
const program::Buffer* bufferAllocatedByStep(const program::Graph& graph, const Program& program);

}  // namespace streamscope
