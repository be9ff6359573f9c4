#include "ui/workspace/workspace.h"

#include <algorithm>

#include "core/1_base/files.h"
#include "core/4_ingest/open_trace.h"
#include "core/4_scenario/check/check.h"
#include "core/4_scenario/document/edit.h"
#include "core/4_scenario/document/parse.h"
#include "core/4_scenario/expand/expand.h"
#include "core/4_scenario/program/limits.h"
#include "ui/common/qt_text.h"

namespace streamscope {
namespace {

namespace fs = std::filesystem;
using Finish = BackgroundJob::Finish;
using Origin = ShownRun::Origin;

/// Beyond this, a simulation of each edit would lag by seconds.
constexpr std::size_t kMostStepsPreviewed = 300'000;

Trace devicesOf(const Trace& trace) {
  Trace devices;
  for (const DeviceId id : trace.devices.ids()) {
    devices.devices.add({devices.strings.intern(trace.strings[trace.devices[id].name])});
  }
  return devices;
}

}  // namespace

std::shared_ptr<const AnalysedTrace> Workspace::simulationFor(const ScenarioSource& source,
                                                              const RunTarget& target,
                                                              const Trace& gpu,
                                                              const std::stop_token& stop) {
  RunResult result = *simulateScenario(parseScenario(source.text, source.name), source, target, gpu,
                                       limits::kExpandedSteps, stop);
  return std::make_shared<const AnalysedTrace>(wholeTrace(std::move(result.outcome)));
}

QString warningsOf(const Trace& trace) {
  QStringList warnings;
  std::ranges::transform(textsOf(trace.info.warnings), std::back_inserter(warnings), toQt);
  return warnings.join("; ");
}

Workspace::Workspace() {
  connect(&job_, &BackgroundJob::failed, this, &Workspace::failed);
  connect(&analysis_, &LatestJob::failed, this, [this](const QString& message) {
    emit failed(tr("The trace cannot be analysed: %1").arg(message));
  });
  connect(&document_, &Document::changed, this, &Workspace::followDocument);
  connect(&preview_, &LatestJob::failed, this, [this](const QString& message) {
    emit failed(tr("This cannot be simulated: %1").arg(message));
    emit freshnessChanged();
  });
}

bool Workspace::attempt(const std::function<void()>& action) {
  try {
    action();
    return true;
  } catch (const Error& error) {
    emit failed(toQt(error.what()));
    return false;
  }
}

void Workspace::analyseShown() {
  analysis_.submit([this, first = shown_.timeline](const std::stop_token& stop) {
    const auto run = std::make_shared<const AnalysedTrace>(first->sharedTrace(), stop);
    throwIfStopped(stop);
    return Finish([this, analysed = std::make_shared<const TimelineModel>(*first, run)] {
      ShownRun whole = shown_;
      whole.timeline = analysed;
      show(std::move(whole));
    });
  });
}

bool Workspace::requireScenario(const QString& refusal) {
  if (!timeline() || !timeline()->trace().info.scenario.text.empty() ||
      !document_.scenario().steps.empty() || document_.isUnsaved()) {
    return true;
  }
  emit noticed(refusal);
  emit scenarioMissed();
  return false;
}

bool Workspace::save(const fs::path& file) {
  return attempt([&] {
    document_.saveAs(file);
    emit wrote(toQt(file.native()));
  });
}

bool Workspace::keepsAnswer(const std::string& variant) const {
  const Node& fields = document_.scenario().fields["variants"][variant];
  return !(fields["answer"].empty() && fields["explanation"].empty()) &&
         !revealed_.contains(variant);
}

bool Workspace::awaitsPrediction() const {
  return keepsAnswer(document_.choices().variant) && !document_.variant()["choices"].empty() &&
         !document_.isEdited() && document_.choices().overrides.empty();
}

void Workspace::reveal(const std::string& variant) {
  revealed_.insert(variant);
  if (variant == document_.choices().variant && (!shown_.timeline || isStale())) {
    catchUp();
  }
  emit revealed();
}

fs::path Workspace::recordingOf(const std::string& variant) const {
  const bool asItCame = lesson_ && !document_.isEdited() && document_.choices().overrides.empty();
  return asItCame && isPresent(lesson_->recording(variant)) ? lesson_->recording(variant)
                                                            : fs::path();
}

Workspace::Obtain Workspace::runOf(const std::string& variant) const {
  ScenarioSource source = document_.source();
  source.choices.variant = variant;
  const auto isMeasured = [](const ShownRun& run) {
    return run.timeline->trace().info.source != SourceKind::Simulated;
  };
  if (!shown_.timeline || isMeasured(shown_)) {
    if (const ShownRun* own = history_.find(source); own != nullptr && isMeasured(*own)) {
      return atHand(own->timeline->run());
    }
    if (const fs::path file = recordingOf(variant); !file.empty()) {
      return fileAt(file);
    }
  }
  return simulationOf(source);
}

Workspace::Obtain Workspace::atHand(std::shared_ptr<const AnalysedTrace> run) {
  return [run = std::move(run)](const std::stop_token& /*stop*/) { return run; };
}

Workspace::Obtain Workspace::fileAt(const fs::path& file) {
  return [file](const std::stop_token& stop) {
    return std::make_shared<const AnalysedTrace>(openTrace(file, ReadMonitor({}, stop)));
  };
}

Workspace::Obtain Workspace::simulationOf(const ScenarioSource& source) const {
  return [source, target = target(), gpu = timeline() ? devicesOf(timeline()->trace()) : lastGpu_](
             const std::stop_token& stop) { return simulationFor(source, target, gpu, stop); };
}

void Workspace::followDocument() {
  if (!replacing_ && !document_.says(followed_)) {
    followed_ = document_.source();
    emit noticed({});
    catchUp();
  }
}

/// Shows the best that there is of the scenario as it stands.
void Workspace::catchUp() {
  const std::string& variant = document_.choices().variant;
  const auto showAtOnce = [this](ShownRun run) {
    preview_.cancel();
    show(std::move(run));
  };
  if (awaitsPrediction() || (document_.scenario().steps.empty() && !document_.isDraft())) {
    showAtOnce({});
  } else if (const ShownRun* earlier = history_.find(document_.source())) {
    showAtOnce(*earlier);
  } else if (const fs::path file = recordingOf(variant); !file.empty()) {
    preview_.cancel();
    attempt([&] { showRecording(file); });
  } else if (live_ && !document_.problem()) {
    preview();
  }
  emit freshnessChanged();
}

void Workspace::showRecording(const fs::path& file) {
  ShownRun run = blankRun(Origin::Recording);
  run.timeline = std::make_shared<const TimelineModel>(openTrace(file), grouping_);
  const Scenario& scenario = document_.scenario();
  const Program program = expand(scenario, document_.choices());
  if (expand(run.timeline->trace().info.scenario) != program) {
    return live_ ? preview() : void();  // The lesson has been changed since it was recorded.
  }
  run.problems = findProblems(scenario, program, profileFor(program, run.target));
  show(std::move(run));
}

void Workspace::preview() {
  // Parsing a long text would take longer than all the rest.
  const auto scenario = std::make_shared<Scenario>(document_.scenario());
  renumberSteps(*scenario);
  preview_.submit([this, scenario, blank = blankRun(Origin::Preview), gpu = lastGpu_,
                   grouping = grouping_](const std::stop_token& stop) {
    std::optional<RunResult> result;
    try {
      result =
          simulateScenario(*scenario, blank.source, blank.target, gpu, kMostStepsPreviewed, stop);
    } catch (const ScenarioError& mistake) {
      throw Error(Fault::BadInput,
                  std::string(mistake.cause()));  // An edit may have moved its place.
    }
    if (!result) {
      return Finish([this] {
        emit noticed(tr("This scenario is too long to simulate after each edit. Press Run."));
        emit freshnessChanged();
      });
    }
    ShownRun run = blank;
    run.take(*result, grouping);
    return Finish([this, run = std::move(run)] {
      if (!shown_.timeline || isStale() || shown_.origin == Origin::Preview) {
        show(run);
      }
    });
  });
}

void Workspace::setLive(bool live) {
  live_ = live;
  if (live && (!shown_.timeline || isStale())) {
    catchUp();
  }
}

void Workspace::setTarget(const RunTarget& target) {
  target_ = target;
  if (shown_.timeline && shown_.origin == Origin::Preview && live_ && !document_.problem()) {
    preview();
  }
}

RunTarget Workspace::target() const {
  RunTarget target = target_;
  target.folder =
      (document_.file().empty() && lesson_ ? lesson_->file : document_.file()).parent_path();
  return target;
}

ShownRun Workspace::blankRun(Origin origin) const {
  return {nullptr, origin, document_.source(), document_.stepOrder(), document_.serial(), target()};
}

void Workspace::show(ShownRun run) {
  if (run.timeline && document_.says(run.source)) {
    run.steps = document_.stepOrder();
    run.documentSerial = document_.serial();
  } else if (run.documentSerial != document_.serial()) {
    run.steps.clear();
  }
  shown_ = std::move(run);
  analysis_.cancel();
  if (shown_.timeline && !analysed()) {
    analyseShown();
  } else if (shown_.origin != Origin::Preview) {
    history_.add(shown_);
    if (shown_.documentSerial == document_.serial()) {
      revealed_.insert(shown_.source.choices.variant);
    }
  }
  if (shown_.origin == Origin::Run && timeline()->trace().info.source == SourceKind::Measured) {
    lastGpu_ = devicesOf(timeline()->trace());
  }
  emit timelineChanged();
  if (shown_.timeline && shown_.timeline->grouping() != grouping_) {
    regroup(grouping_);
  }
}

void Workspace::regroup(Grouping grouping) {
  grouping_ = grouping;
  if (!analysed()) {
    return;
  }
  job_.start(tr("arranging the lanes"), [this, grouping, run = analysed()](
                                            const auto& /*stop*/, const auto& /*progress*/) {
    return Finish([this, timeline = std::make_shared<const TimelineModel>(run, grouping)] {
      if (timeline->run() == analysed()) {
        shown_.timeline = timeline;
        emit timelineChanged();
      }
    });
  });
}

}  // namespace streamscope
