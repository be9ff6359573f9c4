#include "ui/window/analysis_panels.h"

#include <algorithm>
#include <numeric>

#include "core/4_analysis/typical_case.h"
#include "core/5_timeline/lookup.h"
#include "ui/common/icons.h"
#include "ui/common/qt_text.h"
#include "ui/common/when_shown.h"

namespace streamscope {
namespace {

QAction* makeToggle(QObject* parent, const QString& name, const QString& text, const QString& tip,
                    Qt::Key key) {
  auto* action = new QAction(icon(name), text, parent);
  action->setObjectName(name);
  action->setCheckable(true);
  action->setShortcut(Qt::CTRL | key);
  action->setToolTip(tip + " (" + action->shortcut().toString() + ')');
  return action;
}

}  // namespace

AnalysisPanels::AnalysisPanels(Workspace& workspace, TimelineView& timeline, QWidget& window)
    : QObject(&window),
      loop(new LoopBar(timeline)),
      why(new WhyPanel),
      source(new SourcePanel),
      rangeNote(new RangeNote(timeline)),
      findings(new FindingsPanel),
      operations(new DataTable("operations")),
      kernels(new DataTable("kernels", tr("Filter by name or kind"))),
      search(new SearchBar(timeline)),
      comparison(new ComparisonPanel),
      otherTimeline(new TimelineView),
      compare(new CompareCommands(workspace, window)),
      waits(makeToggle(this, "waits", tr("&Waits"), tr("Show the waits, coloured by cause"),
                       Qt::Key_1)),
      criticalPath(makeToggle(this, "critical-path", tr("&Critical Path"),
                              tr("Show the critical path"), Qt::Key_2)),
      engines(makeToggle(this, "engines", tr("Lanes by &Engine"),
                         tr("Show a lane for each engine's hardware queue, not for each stream"),
                         Qt::Key_3)),
      workspace_(workspace),
      timeline_(timeline),
      fixes_(new FixSearch(workspace, this)) {
  otherTimeline->setObjectName("other-timeline");
  otherTimeline->setAccessibleName(tr("Timeline to compare with"));
  otherTimeline->hide();
  otherTimeline->setRemark(tr("to compare with"));
  connect(waits, &QAction::toggled, this, &AnalysisPanels::setLayers);
  connect(criticalPath, &QAction::toggled, this, &AnalysisPanels::setLayers);
  waits->setChecked(true);
  connect(engines, &QAction::toggled, this,
          [this](bool on) { workspace_.runs.regroup(on ? Grouping::Engines : Grouping::Streams); });
  connect(&workspace.job, &BackgroundJob::busyChanged, engines, &QAction::setDisabled);

  connectTables();
  connectSource();
  connect(&workspace.runs, &Runs::timelineChanged, this, [this] {
    // The bar gives the keyboard to a program's timeline, but the user may be typing code.
    QWidget* const focused = search->window()->focusWidget();
    search->followModel();
    if (focused != nullptr && workspace_.code.isOpen()) {
      focused->setFocus();
    }
  });
  connect(compare, &CompareCommands::begun, &timeline, &TimelineView::showTypical);
  connect(fixes_, &FixSearch::changed, this, &AnalysisPanels::followFixes);
  connect(compare, &CompareCommands::changed, this, &AnalysisPanels::followComparison);

  connect(findings, &FindingsPanel::findingChosen, this, &AnalysisPanels::goToFinding);
  connect(findings, &FindingsPanel::problemChosen, this, [this](const Problem& problem) {
    workspace_.document.setCurrent(problem.parties.back().step);
  });
  connect(findings, &FindingsPanel::replicaRequested, this, &AnalysisPanels::requestReplica);
  connect(findings, &FindingsPanel::raceChosen, this, &AnalysisPanels::goToRace);
  connect(findings, &FindingsPanel::scenarioOfRaceRequested, this,
          [this](const std::shared_ptr<const ReportedRace>& race) {
            if (findings->run() == workspace_.runs.analysed()) {
              emit replicaRequested({.race = race});
            }
          });
  connect(findings, &FindingsPanel::fixChosen, fixes_, &FixSearch::apply);
  connect(operations, &DataTable::rowChosen, this,
          [this](std::size_t row) { timeline_.goTo(timeline_.scene().model->find(OpId(row))); });
  connect(kernels, &DataTable::rowChosen, this, [this](std::size_t row) {
    const TimelineModel& model = *timeline_.scene().model;
    const std::optional<Item> longest = model.find((*totals_)[row].longest);
    search->searchForOperations(model.trace().strings[model.nameOf(*longest)],
                                oneLine((*totals_)[row].nameIn(model.trace())));
    timeline_.goTo(longest);
  });
  connect(comparison, &ComparisonPanel::operationChosen, this, [this](OpId before, OpId after) {
    otherTimeline->goTo(otherTimeline->scene().model->find(before));
    timeline_.goTo(timeline_.scene().model->find(after));
  });
}

void AnalysisPanels::connectTables() {
  const auto table = [this](QWidget& widget, std::function<void()> refresh) -> WhenShown& {
    return whenShown(widget, std::move(refresh)).on(timeline_, &TimelineView::measured);
  };
  table(*operations, [this] {
    const std::shared_ptr<const AnalysedTrace> run = workspace_.runs.analysed();
    operations->present(run ? run->trace.ops.size() : 0, operationColumns(run),
                        operationsIn(run, range()));
  }).on(workspace_.runs, &Runs::timelineChanged);
  table(*kernels, [this] { listKernels(); }).on(workspace_.runs, &Runs::timelineChanged);
  table(*findings, [this, listed = 0]() mutable {
    // The list stays while an edit is being simulated, but not while another file is.
    const int document = workspace_.document.serial();
    if (std::exchange(listed, document) != document || !workspace_.preview.isCatchingUp()) {
      findings->present(workspace_.runs.analysed(), fixes_->fixes(), fixes_->remark(), range());
    }
  }).on(*fixes_, &FixSearch::changed);
  table(*comparison, [this] {
    comparison->present(compare->runs(), range());
  }).on(*compare, &CompareCommands::changed);
  connect(&workspace_.runs, &Runs::timelineChanged, rangeNote, &RangeNote::follow);
}

void AnalysisPanels::connectSource() {
  for (const TimelineView* timeline : {&timeline_, otherTimeline}) {
    connect(timeline, &TimelineView::itemChosen, this, [this, timeline] {
      if (const Scene& scene = timeline->scene(); scene.selected) {
        showStack(*timeline, scene.model->stackOf(*scene.selected));
      }
    });
  }
  connect(findings, &FindingsPanel::siteChosen, this, [this](const Site& site) {
    if (findings->run() == workspace_.runs.analysed()) {
      showStack(timeline_, site.stack);
    }
  });
  connect(&workspace_.runs, &Runs::timelineChanged, this, [this] {
    const std::shared_ptr<const TimelineModel>& model = workspace_.runs.timeline();
    source->keepOnlyFor(model ? &model->trace() : nullptr);
  });
}

void AnalysisPanels::showStack(const TimelineView& timeline, FrameId stack) const {
  if (showStackInEditor(timeline.scene().model->trace(), stack)) {
    return source->hide();
  }
  source->present(timeline.scene().model->sharedTrace(), stack,
                  workspace_.runs.shown().file.parent_path());
}

void AnalysisPanels::listKernels() {
  const std::shared_ptr<const TimelineModel>& model = workspace_.runs.timeline();
  const auto trace = model ? model->sharedTrace() : nullptr;
  totals_ = std::make_shared<const std::vector<KernelTotal>>(trace ? kernelTotals(*trace, range())
                                                                   : std::vector<KernelTotal>());
  kernels->present(totals_->size(), kernelColumns(trace, totals_));
}

void AnalysisPanels::setLayers() {
  timeline_.setLayers(waits->isChecked(), criticalPath->isChecked());
  otherTimeline->setLayers(waits->isChecked(), criticalPath->isChecked());
}

void AnalysisPanels::followFixes() {
  const std::shared_ptr<const AnalysedTrace> run = workspace_.runs.analysed();
  const std::shared_ptr<const Fixes> fixes = fixes_->fixes();
  std::size_t count = fixes ? fixes->problems.size() : workspace_.runs.shown().problems.size();
  if (run) {
    count += std::ranges::count_if(run->analysis.findings, &Finding::matters) +
             run->analysis.races.size();
  }
  emit findingsCounted(count);
}

void AnalysisPanels::followComparison() {
  if (otherTimeline->scene().model == compare->otherTimeline()) {
    return;
  }
  const bool comparing = compare->runs() != nullptr;
  otherTimeline->linkTo(nullptr);
  otherTimeline->setModel(compare->otherTimeline());
  otherTimeline->setVisible(comparing);
  otherTimeline->linkTo(comparing ? &timeline_ : nullptr);
  timeline_.linkTo(comparing ? otherTimeline : nullptr);
}

void AnalysisPanels::goToFinding(const Finding& finding) {
  if (findings->run() != workspace_.runs.analysed()) {
    return;  // The list stays as it was while a simulation is on its way.
  }
  const TimelineModel& model = *timeline_.scene().model;
  const Case shown = caseToShow(model, finding, range());
  if (finding.phase == Phase::Steady && !range()) {
    timeline_.showIteration(
        model.analysis().loop->iterationAt(std::midpoint(shown.time.start, shown.time.end)));
  } else {
    timeline_.focusOn(shown.time);
  }
  timeline_.goTo(itemOf(model, finding, shown));
  timeline_.highlight(finding.ops, finding.calls);
  if (!finding.sites.empty()) {
    showStack(timeline_, finding.sites.front().stack);
  }
  viewOfFinding_ = timeline_.scene().measured ? std::nullopt : timeline_.chosenRange();
}

void AnalysisPanels::goToRace(const ReportedRace& race) {
  if (findings->run() != workspace_.runs.analysed()) {
    return;
  }
  const TimelineModel& model = *timeline_.scene().model;
  if (const Flaw flaw = flawOf(model, race); !flaw.items.empty()) {
    timeline_.focusOn(timeOf(model, flaw));
    timeline_.goTo(flaw.items.back());
  }
  showStack(timeline_, race.example.secondStack);
}

void AnalysisPanels::requestReplica(const std::shared_ptr<const Finding>& finding) {
  if (findings->run() != workspace_.runs.analysed()) {
    return;
  }
  // In a loop the view is nearly always zoomed, so only a measured range says what the user wants.
  if (const auto typical = typicalRangeOf(*findings->run(), *finding); typical && !range()) {
    return emit replicaRequested({.range = typical, .finding = finding});
  }
  const std::optional<TimeRange> chosen = timeline_.chosenRange();
  emit replicaRequested(
      {.range = chosen, .finding = finding, .mayGrow = !chosen || chosen == viewOfFinding_});
}

}  // namespace streamscope
