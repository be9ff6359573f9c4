#pragma once

#include <limits>
#include <vector>

#include "core/4_ingest/assembly/assemble.h"
#include "cupti/runner/callbacks.h"
#include "cupti/runner/graphs.h"
#include "cupti/runner/host_threads.h"
#include "cupti/runner/launcher.h"
#include "cupti/runner/resources.h"

namespace streamscope {

struct ExecutionOptions {
  Nanos timeout = 0;
  /// Tags each call with its position in the program, and times host work and callbacks on the
  /// tracer's clock.
  bool traced = false;
  /// Shortens kernels, callbacks and host work, for a warm-up.
  Nanos longestSpin = std::numeric_limits<Nanos>::max();
  /// Waits for no flag, and leaves cold kernels unloaded.
  bool warmUp = false;
};

struct Execution {
  Nanos wall = 0;  ///< By the host's stopwatch.
  bool timedOut = false;
  Annotations annotations;  ///< Their times and threads only.
};

/// Makes a program's CUDA calls. The calling thread is its main thread.
class Executor {
 public:
  /// The program must suit its GPUs. Throws `Error`.
  Executor(const Program& program, Resources& resources);

  /// Undoes what the last run did. The next does so itself if nothing has.
  void reset();

  /// Returns with the GPU idle. At the time-out every spin ends and no more is issued, but copies
  /// already issued must finish. Throws `Error`.
  Execution run(const ExecutionOptions& options);

 private:
  class Issuer;

  /// No stream can give up a wait by itself, so this thread ends them all at the time-out.
  [[nodiscard]] std::jthread releaseStreamsAfter(Nanos timeout) const;
  /// `call` is an operation, of the program or of a graph.
  cudaError_t issueOperation(const program::Call& call, cudaStream_t stream);

  const Program& program_;
  Resources& resources_;
  HostClock clock_;
  Launcher launcher_;
  Callbacks callbacks_;
  HostThreads threads_;
  Graphs graphs_;
};

}  // namespace streamscope
