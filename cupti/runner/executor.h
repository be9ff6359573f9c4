#pragma once

#include <limits>
#include <vector>

#include "cupti/runner/resources.h"
#include "cupti/tracer/assemble.h"

namespace streamscope {

struct ExecutionOptions {
  Nanos timeout = 0;
  /// Tags each call with its position in the program, and times host work and callbacks on the
  /// tracer's clock.
  bool traced = false;
  /// Shortens kernels, callbacks and host work, for a warm-up.
  Nanos longestSpin = std::numeric_limits<Nanos>::max();
};

struct Execution {
  Nanos wall = 0;  ///< By the host's stopwatch.
  bool timedOut = false;
  Annotations annotations;  ///< Their times only.
};

/// Makes a program's CUDA calls on the calling thread.
class Executor {
 public:
  /// Throws `Error` if a kernel does not fit this GPU.
  Executor(const Program& program, const Resources& resources);

  /// Returns with the GPU idle. At the time-out every spin ends and no more is issued, but copies
  /// already issued must finish. Throws `Error`.
  Execution run(const ExecutionOptions& options);

 private:
  class Run;

  const Program& program_;
  const Resources& resources_;
  Allocation mailbox_;
  std::vector<Nanos> blockTimes_;  ///< By call: how long each block of its kernel spins.
};

}  // namespace streamscope
