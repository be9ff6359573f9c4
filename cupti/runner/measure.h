#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "core/7_session/run/job.h"
#include "cupti/runner/executor.h"
#include "cupti/tracer/tracer.h"

namespace streamscope {

/// Called from another thread when a run is stuck inside CUDA well past its time-out. Only ending
/// the process can stop it, and the handler must do so.
using StuckHandler = std::function<void(const Error&)>;

/// Carries out requests in this process, which must have made no other use of CUDA. Some things are
/// fixed when CUDA starts, so `WarmWorker` says which requests may follow the first.
class Measurer {
 public:
  Measurer(ProgressSink onProgress, StuckHandler onStuck)
      : onProgress_(std::move(onProgress)), onStuck_(std::move(onStuck)) {}

  /// Warms up, runs, and returns the median run's trace. Throws `Error`, except for a time-out that
  /// leaves a partial trace. After either it can do no more.
  RunOutcome measure(const RunRequest& request);

  /// Does what it can of the next request's work, while nobody is waiting.
  void getReady();

 private:
  /// Returns whether the driver has already made all that `program` needs.
  bool adopt(Program program, bool traced);

  ProgressSink onProgress_;
  StuckHandler onStuck_;
  std::optional<Tracer> tracer_;
  bool lacksPageFaults_ = false;
  std::unique_ptr<const Program> program_;
  std::optional<Resources> resources_;
  std::optional<Executor> executor_;
  Nanos warmUpTakes_ = 0;  ///< As the last run did, with getting ready after it.
};

}  // namespace streamscope
