#include "core/7_session/run/warm_worker.h"

#include "core/4_scenario/program/limits.h"

namespace streamscope {

RunOutcome WarmWorker::run(RunRequest request, const Program& program,
                           const RunControls& controls) {
  const Setup needed{
      controls.remote,
      controls.worker,
      program.settings,
      request.traced,
      hasManagedMemory(program),
      hasStreamCall<program::Alloc>(program),
      hasStreamCall<program::Persist>(program) ? request.scenario : ScenarioSource()};
  // A peer is enabled, and a cold kernel loaded, once in a process.
  request.stay = program.devices == 1;
  const std::size_t cold = coldLaunches(program) * request.runs;
  releasing_ = {};
  if (!worker_ || !request.stay || needed != setup_ || cold > coldKernelsLeft_ ||
      worker_->hasUnreadOutput()) {
    worker_.reset();
    coldKernelsLeft_ = limits::kColdKernels;
  }
  coldKernelsLeft_ -= std::min(cold, coldKernelsLeft_);
  setup_ = needed;
  return runOnGpu(request, controls, worker_);
}

void WarmWorker::release() {
  if (worker_) {
    releasing_ = std::jthread([worker = std::move(worker_)]() mutable { worker.reset(); });
  }
}

}  // namespace streamscope
