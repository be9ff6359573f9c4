#pragma once

#include <functional>

#include "core/run/job.h"

namespace streamscope {

/// Called from another thread when a run is stuck inside CUDA well past its time-out. Only ending
/// the process can stop it, and the handler must do so.
using StuckHandler = std::function<void(const Error&)>;

/// Carries out a request in this process: warms up, runs, and returns the median run's trace. Call
/// it once, before any other use of CUDA, since some settings are fixed when CUDA starts.
/// Throws `Error`, except for a time-out that leaves a partial trace.
RunOutcome measure(const RunRequest& request, const ProgressSink& onProgress,
                   const StuckHandler& onStuck);

}  // namespace streamscope
