#include "ui/window/timeline_link.h"

#include "core/4_scenario/expand/expand.h"
#include "ui/common/qt_text.h"
#include "ui/lessons/plan.h"
#include "ui/timeline/sheet_html.h"

namespace streamscope {

TimelineLink::TimelineLink(Workspace& workspace, TimelineView& timeline, QObject* parent)
    : QObject(parent), workspace_(workspace), timeline_(timeline), detailed_(&timeline) {
  connect(&workspace.runs, &Runs::timelineChanged, this, &TimelineLink::followRun);
  connect(&workspace.preview, &LivePreview::freshnessChanged, this, &TimelineLink::followFreshness);
  connect(&workspace.document, &Document::changed, this, [this] {
    if (workspace_.code.isOpen()) {
      followFreshness();
    }
  });
  connect(&timeline, &TimelineView::themeChanged, this, &TimelineLink::followFreshness);
  connect(&timeline, &TimelineView::itemChosen, this, &TimelineLink::followItem);
  connect(&workspace.document, &Document::currentChanged, this, [this](const QObject* by) {
    if (by != this) {
      followStep();
    }
  });
}

void TimelineLink::connectPanels(AnalysisPanels& analysis, TextPanel& details) {
  why_ = analysis.why;
  details_ = &details;
  for (TimelineView* timeline : {&timeline_, analysis.otherTimeline}) {
    connect(timeline, &TimelineView::itemChosen, this,
            [this, timeline] { showDetails(*timeline); });
    connect(timeline, &TimelineView::measured, this, [this, timeline] { showDetails(*timeline); });
  }
  connect(analysis.compare, &CompareCommands::changed, this, [this] {
    if (detailed_ != &timeline_) {
      showDetails(timeline_);
    }
  });
  connect(why_, &WhyPanel::followed, this,
          [this](const std::optional<Item>& item) { detailed_->goTo(item); });
}

void TimelineLink::followRun() {
  const ShownRun& run = workspace_.runs.shown();
  const std::pair now(run.documentSerial, run.source.choices.variant);
  if (std::exchange(shown_, now) == now && run.origin == ShownRun::Origin::Preview) {
    timeline_.setEditedModel(run.timeline);
  } else {
    timeline_.setModel(run.timeline);
  }
  timeline_.setFlaws(run.timeline ? flawsOf(*run.timeline, run.problems) : std::vector<Flaw>());
  followStep();
  followFreshness();
}

void TimelineLink::followFreshness() {
  const Runs& runs = workspace_.runs;
  QStringList remarks;
  if (runs.shown().origin == ShownRun::Origin::Recording) {
    remarks << tr("a recording");
  }
  if (runs.timeline() && !runs.analysed()) {
    remarks << tr("analysing…");
  }
  if (workspace_.preview.isOfOtherScenario()) {
    remarks << (runs.isOfThisDocument() ? tr("before your changes") : tr("of another scenario"));
  }
  if (const OwnCode::Version* compiled =
          runs.timeline() ? workspace_.code.versionOf(runs.timeline()->trace()) : nullptr;
      compiled != nullptr && compiled->text != workspace_.code.text()) {
    remarks << tr("before your changes");
  }
  timeline_.setRemark(remarks.join(", "));

  timeline_.setPlaceholder(runs.timeline() ? QString() : placeholder());
}

QString TimelineLink::placeholder() const {
  const Document& document = workspace_.document;
  if (workspace_.code.isOpen()) {
    return tr(
        "<h3>Press F5 to compile and run this code</h3>Its timeline then appears here.<br>"
        "Run only code that you trust.");
  }
  if (workspace_.preview.isCatchingUp()) {
    return tr("Simulating…");
  }
  if (document.problem()) {
    return tr("The timeline will follow once the scenario's error is fixed.");
  }
  if (document.scenario().steps.empty()) {
    return tr("<h3>Drag a kernel or a copy here</h3>The timeline follows each edit.");
  }
  if (!workspace_.lesson.awaitsPrediction()) {
    return tr("Press Run to see the timeline.");
  }
  return tr("<h3>What will the timeline look like?</h3>The host makes these calls, from top to "
            "bottom. Choose an answer, and they run.") +
         describePlan(expandStart(document.scenario(), document.choices()),
                      Theme::matching(timeline_.palette()));
}

void TimelineLink::followItem() {
  Document& document = workspace_.document;
  const std::optional<Item>& item = timeline_.scene().selected;
  document.setCurrent(item ? workspace_.runs.shown().documentStep(*item) : StepId(), this);
  timeline_.highlight(workspace_.runs.shown().traceSteps(document.currentSteps()));
}

void TimelineLink::followStep() {
  const ShownRun& run = workspace_.runs.shown();
  timeline_.highlight(run.traceSteps(workspace_.document.currentSteps()));
  if (!run.timeline || !run.steps.empty()) {  // A trace with no steps keeps its selection.
    timeline_.selectFirstHighlighted();
  }
  showDetails(timeline_);
}

void TimelineLink::showDetails(TimelineView& timeline) {
  detailed_ = &timeline;
  const Scene& scene = timeline.scene();
  why_->present(scene.model, scene.selected);
  QStringList sheets;
  if (scene.measured) {
    sheets << asHtml(describeRange(*scene.model, *scene.measured));
  }
  if (scene.selected) {
    sheets << asHtml(describeItem(*scene.model, *scene.selected));
  }
  details_->setHtml(scene.model && sheets.empty() ? asHtml(describeRun(*scene.model))
                                                  : sheets.join("<hr>"));
}

}  // namespace streamscope
