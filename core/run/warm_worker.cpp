#include "core/run/warm_worker.h"

namespace streamscope {

RunOutcome WarmWorker::run(RunRequest request, const Program& program,
                           const RunControls& controls) {
  const Setup needed{
      controls.worker,
      program.settings,
      request.traced,
      hasManagedMemory(program),
      hasStreamCall<program::Alloc>(program),
      hasStreamCall<program::Persist>(program) ? request.scenario : ScenarioSource()};
  // A kernel is loaded, and a peer enabled, once in a process.
  request.stay = coldLaunches(program) == 0 && program.devices == 1;
  releasing_ = {};
  if (worker_ && (!request.stay || needed != setup_ || worker_->hasStirred())) {
    worker_.reset();
  }
  setup_ = needed;
  return runOnGpu(request, controls, worker_);
}

void WarmWorker::release() {
  if (worker_) {
    releasing_ = std::jthread([worker = std::move(worker_)]() mutable { worker.reset(); });
  }
}

}  // namespace streamscope
