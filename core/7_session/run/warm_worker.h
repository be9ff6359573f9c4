#pragma once

#include <memory>
#include <thread>

#include "core/1_base/process/running_program.h"
#include "core/4_scenario/program/program.h"
#include "core/7_session/run/worker_client.h"

namespace streamscope {

/// Keeps a worker from one run to the next, with its CUDA context and its buffers, whenever the
/// next run would go as it does in a fresh one. For one thread at a time.
class WarmWorker {
 public:
  /// Like `runOnGpu`. `program` is what the request's scenario expands to.
  RunOutcome run(RunRequest request, const Program& program, const RunControls& controls);

  [[nodiscard]] bool holdsGpu() const { return worker_ != nullptr; }
  /// Returns at once, though the system takes a moment to free the GPU.
  void release();

 private:
  /// All that a process can choose only once.
  struct Setup {
    Remote remote;
    std::filesystem::path worker;
    program::Settings settings;
    bool traced = false;
    bool tracesPageFaults = false;
    bool keepsMemoryPool = false;
    ScenarioSource onlyScenario;  ///< Set if it leaves access-policy windows behind.

    bool operator==(const Setup&) const = default;
  };

  Setup setup_;
  std::size_t coldKernelsLeft_ = 0;
  std::unique_ptr<RunningProgram> worker_;
  std::jthread releasing_;
};

}  // namespace streamscope
