// The part of `Workspace` that replaces its document: with a file, a lesson, a trace or a replica.

#include <QScopedValueRollback>

#include "core/1_base/files.h"
#include "core/4_ingest/open_trace.h"
#include "core/4_scenario/document/parse.h"
#include "ui/common/qt_text.h"
#include "ui/workspace/workspace.h"

namespace streamscope {
namespace {

namespace fs = std::filesystem;
using Finish = BackgroundJob::Finish;
using Origin = ShownRun::Origin;

/// The analysis of more would keep the user from the first picture.
constexpr std::size_t kMostAnalysedFirst = 100'000;

ScenarioSource blankScenario() {
  return {.name = "untitled", .text = "version: 1\nsteps: []\n"};
}

}  // namespace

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
      openTraceFile(file == kStandardInput ? file : fs::absolute(file));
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

std::function<void(const std::function<void()>&)> Workspace::guardOfEdits() {
  return [this, text = document_.text()](const std::function<void()>& replacement) {
    if (!document_.isUnsaved() || document_.text() == text) {
      return replacement();
    }
    emit noticed(tr("It is ready to open, but you have edited the scenario meanwhile."));
    emit offered(tr("Discard My Edits and Open It"), replacement);
  };
}

bool Workspace::isFree() {
  if (job_.isBusy()) {
    emit noticed(tr("Something else is under way. Wait for it, or cancel it."));
  }
  return !job_.isBusy();
}

void Workspace::openTraceFile(const fs::path& file) {
  if (!isFree()) {
    return;
  }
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
      tr("opening the trace"), [this, file, adopt, guard = guardOfEdits(), grouping = grouping_](
                                   const std::stop_token& stop, const ProgressSink& progress) {
        auto trace = std::make_shared<const Trace>(openTrace(file, ReadMonitor(progress, stop)));
        const auto timeline =
            trace->ops.size() > kMostAnalysedFirst
                ? std::make_shared<const TimelineModel>(std::move(trace), grouping)
                : std::make_shared<const TimelineModel>(
                      std::make_shared<const AnalysedTrace>(std::move(trace), stop), grouping);
        throwIfStopped(stop);
        return Finish([this, adopt, guard, timeline] {
          guard([this, adopt, timeline] { attempt([&] { adopt(timeline); }); });
        });
      });
}

void Workspace::openReplica(const ReplicaRequest& request) {
  if (!isFree()) {
    return;
  }
  job_.start(tr("making a scenario"), [this, request, trace = timeline()->sharedTrace(),
                                       guard = guardOfEdits(), target = target(), gpu = lastGpu_](
                                          const std::stop_token& stop, const auto& /*progress*/) {
    MadeReplica replica = makeReplica(*trace, request);
    const ScenarioSource source{"replica", std::move(replica.text)};
    if (request.finding && findingOf(simulationFor(source, target, gpu, stop)->analysis.findings,
                                     request.finding->kind) == nullptr) {
      replica.notice +=
          '\n' + tr("The scenario does not show the finding “%1”, so it has no fix to try for it.")
                     .arg(toQt(titleOf(request.finding->kind)));
    }
    return Finish([this, source, guard, notice = replica.notice] {
      guard([this, source, notice] {
        openText(source, {});
        emit noticed(notice);
      });
    });
  });
}

}  // namespace streamscope
