#pragma once

#include <unordered_map>
#include <vector>

#include <cuda_runtime_api.h>

#include "core/4_ingest/assembly/assemble.h"
#include "core/4_scenario/program/program.h"
#include "cupti/runner/host_clock.h"

namespace streamscope {

/// Issues a program's callbacks. CUPTI has no record of their execution, so they time themselves.
class Callbacks {
 public:
  /// Makes room for every execution now, so that nothing is allocated in a run.
  Callbacks(const Program& program, const HostClock& clock);

  /// `call` is a callback of the program, or of one of its graphs.
  cudaError_t issue(const program::Call& call, cudaStream_t stream);

  /// Those that have run since the last time. Call it only when the GPU is idle.
  std::vector<Annotations::Span> collect();

 private:
  struct Site {
    const HostClock* clock = nullptr;
    Nanos duration = 0;
    std::vector<Annotations::Span> spans;  ///< One for each time that it is to run, in order.
    std::size_t runs = 0;
  };

  static void run(void* site);

  std::unordered_map<const program::Call*, Site> sites_;
};

}  // namespace streamscope
