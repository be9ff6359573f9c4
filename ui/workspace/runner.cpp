#include "ui/workspace/runner.h"

#include "core/4_scenario/check/check.h"
#include "ui/common/qt_text.h"

namespace streamscope {
namespace {

using Finish = BackgroundJob::Finish;

/// The first few, each on a line with its fix.
QStringList describe(const std::vector<Problem>& problems) {
  constexpr std::size_t kMostShown = 2;
  QStringList lines;
  for (std::size_t i = 0; i < std::min(problems.size(), kMostShown); ++i) {
    lines << toQt(problems[i].message + ' ' + problems[i].fix);
  }
  if (problems.size() > kMostShown) {
    lines << Runner::tr("Findings lists %1 more.").arg(problems.size() - kMostShown);
  }
  return lines;
}

ShownRun atPoint(ShownRun blank, const Sweep& sweep, std::size_t point) {
  blank.source.choices = choicesAt(sweep.points[point], sweep.axes, blank.source.choices);
  blank.target.backend = sweep.source == SourceKind::Simulated ? Backend::Sim : Backend::Gpu;
  return blank;
}

}  // namespace

Runner::Runner(Workspace& workspace) : workspace_(workspace) {
  idle_.setSingleShot(true);
  idle_.setInterval(std::chrono::minutes(1));
  connect(&idle_, &QTimer::timeout, this, &Runner::releaseGpu);
  connect(&workspace.job, &BackgroundJob::busyChanged, this, [this](bool busy) {
    if (busy) {  // The worker may be in use on the job's thread.
      return idle_.stop();
    }
    if (worker_->holdsGpu()) {
      idle_.start();
    }
    emit holdsGpuChanged(worker_->holdsGpu());
  });
}

void Runner::releaseGpu() {
  if (!workspace_.job.isBusy()) {
    worker_->release();
    emit holdsGpuChanged(false);
  }
}

bool Runner::isReady() {
  if (workspace_.job.isBusy()) {
    return false;
  }
  if (const std::optional<ScenarioError>& problem = workspace_.document.problem()) {
    emit workspace_.notices.failed(
        tr("The scenario cannot run yet: %1").arg(toQt(problem->cause())));
    return false;
  }
  if (!workspace_.requireScenario(
          tr("This trace has no scenario to run. Make one of it to simulate, or use File › Record "
             "a Program to run the program again."))) {
    return false;
  }
  emit workspace_.notices.noticed({});
  return true;
}

void Runner::runOn(const RunTarget& target) {
  if (isReady()) {
    ShownRun blank = workspace_.runs.blankRun(ShownRun::Origin::Run);
    blank.target = target;
    start(blank);
  }
}

void Runner::start(const ShownRun& blank) {
  request_.scenario = blank.source;
  workspace_.job.start(
      tr("starting"),
      [this, blank, request = request_, worker = worker_, grouping = workspace_.runs.grouping()](
          const std::stop_token& stop, const ProgressSink& progress) {
        RunResult result = runScenario(
            request, blank.target, {.onProgress = progress, .stop = stop, .warm = worker.get()});
        ShownRun run = blank;
        run.take(result, grouping);
        return Finish([this, run, result] {
          if (run.timeline) {
            workspace_.runs.show(run);
          }
          conclude(result, run);
        });
      });
}

void Runner::conclude(const RunResult& result, const ShownRun& run) {
  Notices& notices = workspace_.notices;
  const std::optional<Error>& failure = result.outcome.failure;
  const bool deadlocks = hasProblem(result.problems, ProblemKind::Deadlock);
  // A problem is not to be buried under what the badge says already.
  const QString notice = result.problems.empty() || deadlocks ? toQt(result.notice) : "";
  QStringList lines{failure ? toQt(failure->what()) : notice,
                    failure || deadlocks ? "" : asSentence(warningsOf(run.timeline->trace()))};
  const bool wentWrong = failure ? failure->fault() != Fault::Cancelled : !result.problems.empty();
  lines << (wentWrong ? describe(result.problems) : QStringList());
  lines.removeAll(QString());
  wentWrong ? emit notices.failed(lines.join('\n')) : emit notices.noticed(lines.join('\n'));

  const auto offer = [&](const QString& label, Backend backend, bool force) {
    RunTarget target = run.target;
    target.backend = backend;
    target.force = force;
    emit notices.offered(label, [this, target] { runOn(target); });
  };
  if (failure && failure->fault() == Fault::NotInstalled) {
    emit bundleMissing(run.target.remote, [this, target = run.target] { runOn(target); });
  } else if (failure && (failure->fault() == Fault::UnsuitedGpu ||
                         failure->fault() == Fault::SimulatedOnly || lacksGpu(failure->fault()))) {
    offer(tr("Simulate It"), Backend::Sim, false);
  } else if (failure && failure->fault() == Fault::Deadlock) {
    offer(tr("Run It Until the Time-out"), Backend::Gpu, true);
  } else if (!result.notice.empty() &&
             !workspace_.lesson.recordingOf(run.source.choices.variant).empty()) {
    emit recordingAvailable();
  }
}

void Runner::sweep(const std::vector<SweepAxis>& axes) {
  constexpr std::size_t kMostOperationsKept = 2'000'000;
  if (!isReady()) {
    return;
  }
  request_.scenario = workspace_.document.source();
  workspace_.job.start(
      tr("starting"),
      [this, axes, blank = workspace_.runs.blankRun(ShownRun::Origin::Run), request = request_,
       worker = worker_](const std::stop_token& stop, const ProgressSink& progress) {
        const auto result = std::make_shared<SweptRuns>(SweptRuns{.blank = blank});
        std::size_t operations = 0;
        const auto keep = [&](RunResult point) {
          ShownRun& run = result->runs.emplace_back();
          operations += point.outcome.trace ? point.outcome.trace->ops.size() : 0;
          if (operations <= kMostOperationsKept) {
            run.take(point, Grouping::Streams);
          }
        };
        result->sweep =
            runSweep(request, blank.target, axes,
                     {.onProgress = progress, .stop = stop, .warm = worker.get()}, keep);
        return Finish([this, result] {
          if (const std::optional<Error>& failure = result->sweep.failure) {
            emit workspace_.notices.failed(toQt(failure->what()));
            if (failure->fault() == Fault::NotInstalled) {
              emit bundleMissing(result->blank.target.remote,
                                 [this, result] { sweep(result->sweep.axes); });
            }
          }
          emit swept(result);
        });
      });
}

void Runner::openPoint(const SweptRuns& swept, std::size_t point) {
  ShownRun run = atPoint(swept.blank, swept.sweep, point);
  run.timeline = swept.runs[point].timeline;
  run.problems = swept.runs[point].problems;
  if (run.timeline) {
    workspace_.runs.show(run);
  } else if (workspace_.notices.checkFree(workspace_.job)) {
    start(run);
  } else {
    return;
  }
  if (Document& document = workspace_.document; document.text() == run.source.text) {
    document.choose(run.source.choices);
  }
}

}  // namespace streamscope
