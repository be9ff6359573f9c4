#include "ui/window/fix_search.h"

#include "core/scenario/expand.h"
#include "ui/qt_text.h"

namespace streamscope {

FixSearch::FixSearch(Workspace& workspace, QObject* parent)
    : QObject(parent), workspace_(workspace) {
  connect(&workspace, &Workspace::timelineChanged, this, &FixSearch::follow);
  // Queued, as a document that is being replaced changes before the timeline does.
  connect(&workspace.document(), &Document::changed, this, &FixSearch::follow,
          Qt::QueuedConnection);
  connect(&job_, &BackgroundJob::busyChanged, this, &FixSearch::follow, Qt::QueuedConnection);
}

QString FixSearch::remark() const {
  return workspace_.isStale() ? tr("The scenario has changed. Run it to get fixes.") : remark_;
}

void FixSearch::follow() {
  if (const std::shared_ptr<const AnalysedTrace> run = workspace_.analysed(); run != run_) {
    run_ = run;
    due_ = run && !run->trace.info.scenario.text.empty();
    found_.reset();
    remark_.clear();
    job_.cancel();
  }
  if (due_ && !job_.isBusy() && !workspace_.isStale()) {
    due_ = false;
    start();
  }
  emit changed();
}

void FixSearch::start() {
  if (run_->trace.calls.size() > kMostCallsToFix) {
    remark_ = tr("No fixes were tried, as the scenario makes over %L1 calls.").arg(kMostCallsToFix);
    return;
  }
  remark_ = tr("Trying fixes in the simulator…");
  const Document& document = workspace_.document();
  job_.start({}, [this, run = run_, scenario = document.scenario(), choices = document.choices(),
                  target = workspace_.target()](const std::stop_token& stop,
                                                const ProgressSink& /*progress*/) {
    std::shared_ptr<const Fixes> found;
    QString remark;
    try {
      const Profile profile = profileFor(expand(scenario, choices), target, run->trace);
      found = std::make_shared<const Fixes>(proposeFixes(scenario, choices, *run, profile, stop));
    } catch (const Error& error) {
      remark = tr("No fixes were tried: %1").arg(toQt(error.what()));
    }
    return BackgroundJob::Finish([this, run, found, remark] {
      if (run == run_) {
        found_ = found;
        remark_ = remark;
      }
    });
  });
}

void FixSearch::apply(const Fix& fix) {
  if (!fixes()) {
    return;
  }
  workspace_.document().edit(toQt(fix.title), [&](Scenario& scenario) { scenario = fix.scenario; });
  emit workspace_.noticed(
      tr("Applied: %1. Run it, and Compare with the previous run shows what changed.")
          .arg(toQt(fix.title)));
}

}  // namespace streamscope
