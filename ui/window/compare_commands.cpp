#include "ui/window/compare_commands.h"

#include <QFileDialog>

#include "core/formats/open_trace.h"
#include "core/scenario/expand.h"
#include "core/scenario/parse.h"
#include "core/sim/simulate.h"
#include "ui/qt_text.h"

namespace streamscope {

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
    compareWith([run = previous_](const auto& /*stop*/) { return run; });
  });
  withSimulation_ =
      add("compare-simulation", tr("With a &Simulation"), &CompareCommands::compareWithSimulation);
  add("compare-file", tr("With a &Trace File…"), &CompareCommands::askAndCompare);
  menu->addSeparator();
  stop_ = add("compare-stop", tr("St&op Comparing"), [this] { show({}, {}); });
  connect(&workspace, &Workspace::timelineChanged, this, &CompareCommands::followTimeline);
  connect(&workspace.job(), &BackgroundJob::busyChanged, this, &CompareCommands::refresh);
}

void CompareCommands::followTimeline() {
  const Run run = workspace_.analysed();
  Run other = runs_ && runs_->after == run ? runs_->before : nullptr;
  if (run && run != latest_) {
    previous_ = std::exchange(latest_, run);
  }
  show({}, {});
  if (other) {  // Only the lanes have changed.
    compareWith([before = std::move(other)](const auto& /*stop*/) { return before; });
  }
}

void CompareCommands::refresh() {
  const Run run = workspace_.analysed();
  menu->menuAction()->setEnabled(run && !workspace_.job().isBusy());
  withPrevious_->setEnabled(previous_ != nullptr);
  withSimulation_->setEnabled(run && run->trace.info.source != SourceKind::Simulated &&
                              !run->trace.info.scenario.text.empty());
  stop_->setEnabled(runs_ != nullptr);
}

void CompareCommands::show(std::shared_ptr<const ComparedRuns> runs,
                           std::shared_ptr<const TimelineModel> other) {
  runs_ = std::move(runs);
  other_ = std::move(other);
  refresh();
  emit changed();
}

void CompareCommands::compareWith(const std::function<Run(const std::stop_token&)>& obtain) {
  workspace_.job().start(
      tr("comparing"), [this, obtain, now = workspace_.timeline()](
                           const std::stop_token& stop, const ProgressSink& /*progress*/) {
        const Run before = obtain(stop);
        const auto runs = std::make_shared<const ComparedRuns>(
            ComparedRuns{before, now->run(), compare(*before, *now->run())});
        const auto other = std::make_shared<const TimelineModel>(before, now->grouping());
        return BackgroundJob::Finish([this, runs, other] {
          if (runs->after == workspace_.analysed()) {
            show(runs, other);
          }
        });
      });
}

void CompareCommands::compareWithSimulation() {
  compareWith([run = latest_, target = workspace_.target()](const std::stop_token& stop) {
    const ScenarioSource& source = run->trace.info.scenario;
    const Program program = expand(parseScenario(source.text, source.name), source.choices);
    Trace trace = simulate(program, profileFor(program, target, run->trace), stop).trace;
    trace.info.scenario = source;
    return std::make_shared<const AnalysedTrace>(std::move(trace));
  });
}

void CompareCommands::askAndCompare() {
  const QString file = QFileDialog::getOpenFileName(&window_, tr("Compare with"),
                                                    toQt(workspace_.target().folder.native()),
                                                    tr("Traces (*.sstrace *.json);;All files (*)"));
  if (!file.isEmpty()) {
    compareWith([name = file.toStdString()](const auto& /*stop*/) {
      return std::make_shared<const AnalysedTrace>(openTrace(name));
    });
  }
}

}  // namespace streamscope
