#include "ui/window/compare_commands.h"

#include <QFileDialog>

#include "core/4_ingest/trace_formats.h"
#include "ui/common/qt_text.h"

namespace streamscope {
namespace {

std::shared_ptr<const ComparedRuns> comparedRuns(
    const std::shared_ptr<const AnalysedTrace>& before,
    const std::shared_ptr<const AnalysedTrace>& after) {
  return std::make_shared<const ComparedRuns>(
      ComparedRuns{before, after, compare(*before, *after)});
}

}  // namespace

CompareCommands::CompareCommands(Workspace& workspace, QWidget& window)
    : QObject(&window),
      menu(new QMenu(tr("&Compare"), &window)),
      workspace_(workspace),
      window_(window) {
  const auto add = [this](const QString& name, const QString& text, const auto& action) {
    QAction* added = menu->addAction(text, this, action);
    added->setObjectName(name);
    return added;
  };
  withPrevious_ = add("compare-previous", tr("With the &Previous Run"), [this] {
    const ShownRun* previous = workspace_.runs.history().before(workspace_.runs.analysed().get());
    compareWith(runInMemory(previous->timeline->run()));
  });
  withSimulation_ = add("compare-simulation", tr("With a &Simulation"), [this] {
    compareWith(simulationOf(workspace_.runs.shown().source, workspace_.runs));
  });
  withRecording_ = add("compare-recording", tr("With the Lesson's &Recording"),
                       &CompareCommands::compareWithRecording);
  add("compare-file", tr("With a &Trace File…"), &CompareCommands::askAndCompare);
  menu->addSeparator();
  stop_ = add("compare-stop", tr("St&op Comparing"), [this] { show({}, {}); });
  connect(&workspace.runs, &Runs::timelineChanged, this, &CompareCommands::followTimeline);
  connect(&workspace.job, &BackgroundJob::busyChanged, this, &CompareCommands::refresh);
}

void CompareCommands::followTimeline() {
  const std::shared_ptr<const TimelineModel>& now = workspace_.runs.timeline();
  if (!runs_ || !now ||
      (now->run() != runs_->after && workspace_.runs.shown().origin != ShownRun::Origin::Preview)) {
    return show({}, {});
  }
  if (now->grouping() != other_->grouping()) {
    const RunSource same = runInMemory(runs_->before);
    show({}, {});
    compareWith(same);
  } else {
    show(comparedRuns(runs_->before, now->run()), other_);
  }
}

void CompareCommands::refresh() {
  const std::shared_ptr<const AnalysedTrace> run = workspace_.runs.analysed();
  menu->menuAction()->setEnabled(run && !workspace_.job.isBusy());
  withPrevious_->setEnabled(workspace_.runs.history().before(run.get()) != nullptr);
  withSimulation_->setEnabled(run && run->trace.info.source != SourceKind::Simulated &&
                              !run->trace.info.scenario.text.empty());
  withRecording_->setEnabled(
      workspace_.runs.shown().origin != ShownRun::Origin::Recording &&
      !workspace_.lesson.recordingOf(workspace_.document.choices().variant).empty());
  stop_->setEnabled(runs_ != nullptr);
}

void CompareCommands::show(std::shared_ptr<const ComparedRuns> runs,
                           std::shared_ptr<const TimelineModel> other) {
  runs_ = std::move(runs);
  other_ = std::move(other);
  refresh();
  emit changed();
}

void CompareCommands::compareWith(const RunSource& obtain) {
  if (!workspace_.runs.analysed() || !workspace_.notices.checkFree(workspace_.job)) {
    return;
  }
  workspace_.job.start(
      tr("comparing"), [this, obtain, now = workspace_.runs.timeline()](
                           const std::stop_token& stop, const ProgressSink& /*progress*/) {
        const std::shared_ptr<const AnalysedTrace> before = obtain(stop);
        const auto runs = comparedRuns(before, now->run());
        const auto other = std::make_shared<const TimelineModel>(before, now->grouping());
        return BackgroundJob::Finish([this, runs, other] {
          if (runs->after == workspace_.runs.analysed()) {
            show(runs, other);
            emit begun();
          }
        });
      });
}

void CompareCommands::compareWithRecording() {
  compareWith(runInFile(workspace_.lesson.recordingOf(workspace_.document.choices().variant)));
}

void CompareCommands::askAndCompare() {
  const QString file = QFileDialog::getOpenFileName(
      &window_, tr("Compare with"), toQt(workspace_.runs.target().folder.native()),
      tr("Traces (%1);;All files (*)").arg(toQt(traceFilePatterns())));
  if (!file.isEmpty()) {
    compareWith(runInFile(file.toStdString()));
  }
}

}  // namespace streamscope
