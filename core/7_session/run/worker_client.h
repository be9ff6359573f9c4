#pragma once

#include <filesystem>
#include <memory>
#include <stop_token>

#include "core/1_base/installation.h"
#include "core/7_session/remote/remote.h"
#include "core/7_session/run/job.h"

namespace streamscope {

class RunningProgram;
class WarmWorker;

struct RunControls {
  ProgressSink onProgress;  ///< Called on the caller's thread.
  std::stop_token stop;
  std::filesystem::path worker = installation::worker();
  /// How long past the time-out a worker may say nothing before it counts as hung. Starting CUDA
  /// and pinning memory take a while, and the time-out does not cover them.
  Nanos grace = 120 * kSecond;
  WarmWorker* warm = nullptr;  ///< If set, `runScenario` uses it for the GPU.
  Remote remote;  ///< If set, the worker is that machine's. `runScenario` takes it from its target.

  /// For the parts of a larger job, which reports its own progress.
  [[nodiscard]] RunControls withoutProgress() const {
    return {{}, stop, worker, grace, warm, remote};
  }
};

/// Runs a request in a fresh worker process and waits for it. Whatever befalls the worker comes
/// back as the outcome's failure, and the worker is gone on return.
RunOutcome runOnGpu(const RunRequest& request, const RunControls& controls = {});

/// The same, in `worker` if there is one and else in one that it starts. That is left there, ready
/// for more, if the request asked it to stay and all went well.
RunOutcome runOnGpu(const RunRequest& request, const RunControls& controls,
                    std::unique_ptr<RunningProgram>& worker);

}  // namespace streamscope
