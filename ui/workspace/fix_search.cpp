#include "ui/workspace/fix_search.h"

#include "core/4_scenario/expand/expand.h"
#include "ui/common/qt_text.h"

namespace streamscope {

FixSearch::FixSearch(Workspace& workspace, QObject* parent)
    : QObject(parent), workspace_(workspace) {
  constexpr int kPauseMs = 200;
  pause_.setSingleShot(true);
  pause_.setInterval(kPauseMs);
  connect(&pause_, &QTimer::timeout, this, &FixSearch::start);
  connect(&workspace.runs, &Runs::timelineChanged, this, &FixSearch::follow);
  connect(&workspace.preview, &LivePreview::freshnessChanged, this, &FixSearch::follow);
  connect(&job_, &LatestJob::failed, this, [this](const QString& message) {
    remark_ = tr("No fixes were tried: %1").arg(message);
    emit changed();
  });
}

QString FixSearch::remark() const {
  if (workspace_.runs.timeline() && !workspace_.runs.analysed()) {
    return tr("The trace is still being analysed…");
  }
  return workspace_.preview.isOfOtherScenario()
             ? tr("The scenario has changed. Run it to get fixes.")
             : remark_;
}

void FixSearch::follow() {
  const std::shared_ptr<const AnalysedTrace> run =
      workspace_.runs.isStale() ? nullptr : workspace_.runs.analysed();
  if (run != run_) {
    run_ = run;
    found_.reset();
    remark_.clear();
    job_.cancel();
    run && !run->trace.info.scenario.text.empty() ? pause_.start() : pause_.stop();
  }
  emit changed();
}

void FixSearch::start() {
  if (run_->trace.calls.size() > kMostCallsToFix) {
    remark_ = tr("No fixes were tried, as the scenario makes over %L1 calls.").arg(kMostCallsToFix);
    return emit changed();
  }
  remark_ = tr("Trying fixes in the simulator…");
  emit changed();
  const Document& document = workspace_.document;
  job_.submit([this, run = run_, scenario = document.scenario(), choices = document.choices(),
               target = workspace_.runs.shown().target](const std::stop_token& stop) {
    const Profile profile = profileFor(expand(scenario, choices), target, run->trace);
    return BackgroundJob::Finish([this, found = std::make_shared<const Fixes>(
                                            proposeFixes(scenario, choices, *run, profile, stop))] {
      found_ = found;
      remark_.clear();
      emit changed();
    });
  });
}

void FixSearch::apply(const Fix& fix) {
  if (!fixes()) {
    return;
  }
  const QString title = toQt(fix.title);
  workspace_.document.edit(title, [&](Scenario& scenario) { scenario = fix.scenario; });
  emit workspace_.notices.noticed(tr("Applied: %1. Undo takes it back.").arg(title));
}

}  // namespace streamscope
