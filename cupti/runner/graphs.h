#pragma once

#include <functional>
#include <vector>

#include "core/4_scenario/program/capture_plan.h"
#include "cupti/runner/resources.h"

namespace streamscope {

/// A program's executable graphs. Its methods throw `Error`.
class Graphs {
 public:
  /// Issues the call of a node to a stream that is capturing.
  using Issue = std::function<void(const program::Call&, cudaStream_t)>;

  Graphs(const Program& program, Issue issue);

  /// Instantiates them all, with the addresses that the buffers have now, and uploads them.
  void prepare();
  void build(const program::BuildGraph& build);

  [[nodiscard]] cudaGraphExec_t operator[](Index<program::Graph> id) const {
    return executables_[executableOf(id, program_).value()].get();
  }

 private:
  Owned<cudaGraph_t> capture(Index<program::Graph> id);

  const Program& program_;
  Issue issue_;
  CapturePlan plan_;
  std::vector<Owned<cudaStream_t>> lanes_;
  std::vector<Owned<cudaEvent_t>> marks_;
  std::vector<Owned<cudaGraphExec_t>> executables_;
};

}  // namespace streamscope
