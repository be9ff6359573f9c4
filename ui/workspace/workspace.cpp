#include "ui/workspace/workspace.h"

#include <algorithm>

#include <QScopedValueRollback>

#include "core/base/files.h"
#include "core/check/check.h"
#include "core/formats/open_trace.h"
#include "core/scenario/edit.h"
#include "core/scenario/expand.h"
#include "core/scenario/limits.h"
#include "core/scenario/parse.h"
#include "ui/qt_text.h"

namespace streamscope {
namespace {

namespace fs = std::filesystem;
using Finish = BackgroundJob::Finish;
using Origin = ShownRun::Origin;

/// Beyond this, a simulation of each edit would lag by seconds.
constexpr std::size_t kMostStepsPreviewed = 300'000;

/// The analysis of more would keep the user from the first picture.
constexpr std::size_t kMostAnalysedFirst = 100'000;

ScenarioSource blankScenario() {
  return {.name = "untitled", .text = "version: 1\nsteps: []\n"};
}

Trace devicesOf(const Trace& trace) {
  Trace devices;
  for (const DeviceId id : trace.devices.ids()) {
    devices.devices.add({devices.strings.intern(trace.strings[trace.devices[id].name])});
  }
  return devices;
}

std::shared_ptr<const AnalysedTrace> simulationFor(const ScenarioSource& source,
                                                   const RunTarget& target, const Trace& gpu,
                                                   const std::stop_token& stop) {
  RunResult result = *simulateScenario(parseScenario(source.text, source.name), source, target, gpu,
                                       limits::kExpandedSteps, stop);
  return std::make_shared<const AnalysedTrace>(wholeTrace(std::move(result.outcome)));
}

}  // namespace

QString warningsOf(const Trace& trace) {
  QStringList warnings;
  std::ranges::transform(trace.info.warnings, std::back_inserter(warnings), toQt);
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

void Workspace::replace(const std::function<void()>& load, std::optional<Lesson> lesson) {
  {
    const QScopedValueRollback ours(replacing_, true);
    load();
  }
  lesson_ = std::move(lesson);
  revealed_.clear();
  followed_ = document_.source();
  preview_.cancel();
  show({});
  emit noticed({});
}

void Workspace::startNew() {
  openText(blankScenario(), {});
}

void Workspace::openText(const ScenarioSource& source, const fs::path& file) {
  replace([&] { document_.loadAnyway(source, file); }, {});
  catchUp();
  emit opened(toQt(file.native()));
}

void Workspace::open(const std::string& name) {
  attempt([&] {
    if (std::error_code ignored; fs::is_directory(name, ignored)) {
      return looksLikeTrace(name)
                 ? openTraceFile(fs::absolute(name))
                 : emit courseOpened(readCourse(name), toQt(fs::absolute(name).native()));
    }
    const fs::path file = findScenarioFile(name);
    if (file.parent_path() == ownCourseFolder()) {
      openLesson(readLesson(file));
    } else if (looksLikeTrace(file)) {
      openTraceFile(fs::absolute(file));
    } else {
      openScenarioFile(fs::absolute(file));
    }
  });
}

void Workspace::openScenarioFile(const fs::path& file) {
  const ScenarioSource source{file.filename(), readScenarioText(file)};
  try {
    replace([&] { document_.load(source, file); }, {});
    lesson_ = lessonOf(document_.scenario(), file);
  } catch (const ScenarioError& error) {
    emit failed(toQt(error.what()));
    emit unreadable(source, file);
    return;
  }
  catchUp();
  emit opened(toQt(file.native()));
}

void Workspace::openLesson(const Lesson& lesson) {
  attempt([&] {
    replace([&] { document_.load({lesson.name, readScenarioText(lesson.file)}, {}); }, lesson);
    catchUp();
    emit opened({});
  });
}

void Workspace::openTraceFile(const fs::path& file) {
  const auto adopt = [this, file](const std::shared_ptr<const TimelineModel>& timeline) {
    const ScenarioSource& inside = timeline->trace().info.scenario;
    ScenarioSource source = inside.text.empty() ? blankScenario() : inside;
    source.name = file.filename();
    replace([&] { document_.load(source, {}); }, {});
    ShownRun run = blankRun(Origin::File);
    run.timeline = timeline;
    show(std::move(run));
    emit noticed(warningsOf(timeline->trace()));
    emit opened(toQt(file.native()));
  };
  job_.start(
      tr("opening the trace"), [this, file, adopt, grouping = grouping_](
                                   const std::stop_token& stop, const ProgressSink& progress) {
        auto trace = std::make_shared<const Trace>(openTrace(file, ReadMonitor(progress, stop)));
        const auto timeline =
            trace->ops.size() > kMostAnalysedFirst
                ? std::make_shared<const TimelineModel>(std::move(trace), grouping)
                : std::make_shared<const TimelineModel>(
                      std::make_shared<const AnalysedTrace>(std::move(trace), stop), grouping);
        throwIfStopped(stop);
        return Finish([this, adopt, timeline] { attempt([&] { adopt(timeline); }); });
      });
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

void Workspace::openReplica(const ReplicaRequest& request) {
  job_.start(tr("making a scenario"), [this, request, trace = timeline()->sharedTrace(),
                                       target = target(), gpu = lastGpu_](
                                          const std::stop_token& stop, const auto& /*progress*/) {
    MadeReplica replica = makeReplica(*trace, request);
    const ScenarioSource source{"replica", std::move(replica.text)};
    if (request.finding && findingOf(simulationFor(source, target, gpu, stop)->analysis.findings,
                                     request.finding->kind) == nullptr) {
      replica.notice +=
          '\n' + tr("The scenario does not show the finding “%1”, so it has no fix to try for it.")
                     .arg(toQt(titleOf(request.finding->kind)));
    }
    return Finish([this, source, notice = replica.notice] {
      openText(source, {});
      emit noticed(notice);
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
      return [run = own->timeline->run()](const auto& /*stop*/) { return run; };
    }
    if (const fs::path file = recordingOf(variant); !file.empty()) {
      return fileAt(file);
    }
  }
  return simulationOf(source);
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
    return preview();  // The lesson has been changed since it was recorded.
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
