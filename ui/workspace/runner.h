#pragma once

#include <memory>
#include <vector>

#include <QTimer>

#include "core/7_session/run/warm_worker.h"
#include "core/7_session/sweep/sweep.h"
#include "ui/workspace/workspace.h"

namespace streamscope {

/// A sweep, with the run of each point as far as there was room to keep them.
struct SweptRuns {
  Sweep sweep;
  ShownRun blank;  ///< What the scenario said.
  std::vector<ShownRun> runs;
};

/// Runs the workspace's scenario when the user asks. It keeps the GPU's worker for the next run,
/// and lets it go after a minute without one.
class Runner : public QObject {
  Q_OBJECT

 public:
  explicit Runner(Workspace& workspace);

  void setRuns(std::uint32_t runs) { request_.runs = runs; }
  void setTimeout(Nanos timeout) { request_.timeout = timeout; }
  void setIdleTime(std::chrono::milliseconds time) { idle_.setInterval(time); }

  void run() { runOn(workspace_.runs.target()); }
  void sweep(const std::vector<SweepAxis>& axes);
  /// Shows a point's own run, or makes it again if that was not kept. If the scenario is as it was,
  /// its parameters take the point's values.
  void openPoint(const SweptRuns& swept, std::size_t point);
  void releaseGpu();

 signals:
  void swept(const std::shared_ptr<const streamscope::SweptRuns>& swept);
  void holdsGpuChanged(bool holds);
  /// A lesson was simulated that has a recording.
  void recordingAvailable();
  /// That machine lacks Streamscope, as `Notices::failed` has just said.
  void bundleMissing(const streamscope::Remote& remote, const std::function<void()>& tryAgain);

 private:
  [[nodiscard]] bool isReady();
  void runOn(const RunTarget& target);
  void start(const ShownRun& blank);
  /// Says how a run went, and offers what would get round a refusal.
  void conclude(const RunResult& result, const ShownRun& run);

  Workspace& workspace_;
  RunRequest request_;
  std::shared_ptr<WarmWorker> worker_ = std::make_shared<WarmWorker>();
  QTimer idle_;
};

}  // namespace streamscope
