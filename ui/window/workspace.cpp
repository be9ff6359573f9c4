#include "ui/window/workspace.h"

#include <algorithm>

#include "core/base/files.h"
#include "core/check/check.h"
#include "core/codegen/cuda_source.h"
#include "core/formats/export.h"
#include "core/formats/open_trace.h"
#include "core/scenario/edit.h"
#include "core/scenario/parse.h"
#include "ui/qt_text.h"

namespace streamscope {
namespace {

namespace fs = std::filesystem;
using Finish = BackgroundJob::Finish;

ScenarioSource blankScenario() {
  return {.name = "untitled", .text = "version: 1\nsteps: []\n"};
}

QString warningsOf(const Trace& trace) {
  QStringList warnings;
  std::ranges::transform(trace.info.warnings, std::back_inserter(warnings), toQt);
  return warnings.join("; ");
}

/// The first few, each on a line with its fix.
QStringList describe(const std::vector<Problem>& problems) {
  constexpr std::size_t kMostShown = 3;
  QStringList lines;
  for (std::size_t i = 0; i < std::min(problems.size(), kMostShown); ++i) {
    lines << toQt(problems[i].message + ' ' + problems[i].fix);
  }
  if (problems.size() > kMostShown) {
    lines << Workspace::tr("'streamscope check' lists %1 more.").arg(problems.size() - kMostShown);
  }
  return lines;
}

}  // namespace

Workspace::Workspace() {
  connect(&job_, &BackgroundJob::failed, this, &Workspace::failed);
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

Workspace::Shown Workspace::ofDocument(std::shared_ptr<const TimelineModel> timeline) const {
  return {std::move(timeline), document_.source(), document_.stepOrder()};
}

void Workspace::show(Shown shown, const QString& notice) {
  shown_ = std::move(shown);
  emit timelineChanged();
  emit noticed(notice);
}

void Workspace::startNew() {
  document_.load(blankScenario(), {});
  lesson_.reset();
  show({});
}

void Workspace::open(const std::string& name) {
  attempt([&] {
    const fs::path file = findScenarioFile(name);
    const std::vector<Lesson> lessons = listLessons();
    if (const auto lesson = std::ranges::find(lessons, file, &Lesson::file);
        lesson != lessons.end()) {
      openLesson(*lesson);
    } else if (looksLikeTrace(file)) {
      openTraceFile(file);
    } else {
      document_.load({file.filename(), readScenarioText(file)}, file);
      lesson_.reset();
      show({});
    }
  });
}

void Workspace::openLesson(const Lesson& lesson) {
  attempt([&] {
    document_.load({lesson.name, readScenarioText(lesson.file)}, {});
    lesson_ = lesson;
    show({});
    showLessonRecording();
  });
}

void Workspace::openTraceFile(const fs::path& file) {
  job_.start(tr("opening the trace"), [this, file, grouping = grouping_](const auto& /*stop*/,
                                                                         const auto& /*progress*/) {
    return Finish(
        [this, file, timeline = std::make_shared<const TimelineModel>(openTrace(file), grouping)] {
          const ScenarioSource& inside = timeline->trace().info.scenario;
          ScenarioSource source = inside.text.empty() ? blankScenario() : inside;
          source.name = file.filename();
          attempt([&] {
            document_.load(source, {});
            lesson_.reset();
            show(ofDocument(timeline), warningsOf(timeline->trace()));
          });
        });
  });
}

void Workspace::showLessonRecording() {
  if (!lesson_ || document_.isEdited()) {
    return;
  }
  if (const fs::path file = lesson_->recording(document_.choices().variant); isPresent(file)) {
    Shown shown = ofDocument(std::make_shared<const TimelineModel>(openTrace(file), grouping_));
    shown.isRecording = true;
    const QString what = toQt(describeRecording(shown.timeline->trace()));
    show(std::move(shown), tr("This is %1. Run measures your own GPU, if there is one.").arg(what));
  }
}

bool Workspace::save(const fs::path& file) {
  return attempt([&] {
    document_.saveAs(file);
    emit wrote(toQt(file.native()));
  });
}

void Workspace::chooseVariant(const std::string& variant) {
  document_.chooseVariant(variant);
  attempt([this] { showLessonRecording(); });
}

void Workspace::run(std::uint32_t runs, Nanos timeout, RunTarget target) {
  if (const std::optional<ScenarioError>& problem = document_.problem()) {
    emit failed(tr("The scenario cannot run yet: %1").arg(toQt(problem->cause())));
    return;
  }
  emit noticed({});
  target.folder = document_.file().parent_path();
  const auto work =
      [this, target, grouping = grouping_, request = RunRequest{document_.source(), runs, timeout},
       asked = ofDocument(nullptr)](const std::stop_token& stop, const ProgressSink& progress) {
        RunResult result = runScenario(request, target, {progress, stop});
        Shown shown = asked;
        shown.wasRun = true;
        shown.target = target;
        QString warnings;
        if (std::optional<Trace> trace = std::exchange(result.outcome.trace, std::nullopt)) {
          warnings = warningsOf(*trace);
          shown.timeline = std::make_shared<const TimelineModel>(std::move(*trace), grouping);
        }
        return Finish([this, shown, result, warnings, request] {
          if (shown.timeline) {
            show(shown);
          }
          conclude(result, warnings, request);
        });
      };
  job_.start(tr("starting"), work);
}

void Workspace::conclude(const RunResult& result, const QString& warnings,
                         const RunRequest& request) {
  const std::optional<Error>& failure = result.outcome.failure;
  const bool deadlocks = hasProblem(result.problems, ProblemKind::Deadlock);
  QStringList lines{failure ? toQt(failure->what()) : toQt(result.notice),
                    failure || deadlocks ? "" : asSentence(warnings)};
  const bool wentWrong = failure ? failure->fault() != Fault::Cancelled : !result.problems.empty();
  lines << (wentWrong ? describe(result.problems) : QStringList());
  lines.removeAll(QString());
  wentWrong ? emit failed(lines.join('\n')) : emit noticed(lines.join('\n'));

  const auto offer = [&](const QString& label, const RunTarget& target) {
    emit offered(label, [this, request, target] { run(request.runs, request.timeout, target); });
  };
  if (failure && (failure->fault() == Fault::TooFewGpus || failure->fault() == Fault::NoGpu)) {
    offer(tr("Simulate It"), {Backend::Sim});
  } else if (failure && failure->fault() == Fault::Deadlock) {
    offer(tr("Run It Until the Time-out"), {.backend = Backend::Gpu, .force = true});
  }
}

void Workspace::regroup(Grouping grouping) {
  grouping_ = grouping;
  if (!shown_.timeline) {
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

RunTarget Workspace::target() const {
  RunTarget target = shown_.target;
  target.folder = document_.file().parent_path();
  return target;
}

void Workspace::exportSource(const fs::path& path) {
  job_.start(tr("exporting"), [this, path, source = document_.source()](const auto& /*stop*/,
                                                                        const auto& /*progress*/) {
    writeAtomically(path, cudaSourceOf(source).text);
    return Finish([this, path] { emit wrote(toQt(path.native())); });
  });
}

void Workspace::exportData(const fs::path& path) {
  job_.start(tr("exporting"),
             [this, path, model = timeline()](const auto& /*stop*/, const auto& /*progress*/) {
               streamscope::exportData(model->trace(), std::nullopt, path);
               return Finish([this, path] { emit wrote(toQt(path.native())); });
             });
}

bool Workspace::isStale() const {
  return shown_.timeline && (document_.choices() != shown_.source.choices ||
                             document_.source().text != shown_.source.text);
}

StepId Workspace::documentStep(StepId traceStep) const {
  return traceStep.value() < shown_.steps.size() ? shown_.steps[traceStep.value()] : StepId();
}

std::vector<StepId> Workspace::traceSteps(StepId documentStep) const {
  std::vector<StepId> result;
  if (const Step* outermost = findStep(document_.scenario(), documentStep)) {
    const std::span all(outermost, 1);
    forEachStep(all, [&](const Step& step) {
      if (const auto at = std::ranges::find(shown_.steps, step.id); at != shown_.steps.end()) {
        result.emplace_back(at - shown_.steps.begin());
      }
    });
  }
  std::ranges::sort(result);
  return result;
}

}  // namespace streamscope
