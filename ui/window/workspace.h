#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "core/lessons/lessons.h"
#include "core/run/backend.h"
#include "ui/composer/document.h"
#include "ui/timeline/timeline_model.h"
#include "ui/window/background_job.h"

namespace streamscope {

/// What the window works on, without its widgets: a scenario, the trace beside it, and the slow
/// work that makes and saves traces. Whatever goes wrong is said through `failed`, and changes
/// nothing.
class Workspace : public QObject {
  Q_OBJECT

 public:
  Workspace();

  Document& document() { return document_; }
  BackgroundJob& job() { return job_; }

  void startNew();
  /// A scenario file, a trace file, or a lesson's name.
  void open(const std::string& name);
  void openLesson(const Lesson& lesson);
  bool save(const std::filesystem::path& file);
  void chooseVariant(const std::string& variant);
  void run(std::uint32_t runs, Nanos timeout, RunTarget target = {});
  /// For this trace and for those to come.
  void regroup(Grouping grouping);
  void exportData(const std::filesystem::path& path);
  void exportSource(const std::filesystem::path& path);

  /// Null until there is a trace.
  [[nodiscard]] const std::shared_ptr<const TimelineModel>& timeline() const {
    return shown_.timeline;
  }
  [[nodiscard]] std::shared_ptr<const AnalysedTrace> analysed() const {
    return shown_.timeline ? shown_.timeline->run() : nullptr;
  }
  /// Where the trace was run, if that was here; with the scenario's folder in any case.
  [[nodiscard]] RunTarget target() const;
  /// Whether the trace came with a lesson, rather than from a run or a file of the user's.
  [[nodiscard]] bool showsRecording() const { return shown_.isRecording; }
  /// Whether the user pressed Run for it.
  [[nodiscard]] bool showsRun() const { return shown_.wasRun; }
  /// Whether the scenario or its variant has changed since the trace was made.
  [[nodiscard]] bool isStale() const;

  /// The document's step for one of the trace's.
  [[nodiscard]] StepId documentStep(StepId traceStep) const;
  /// The trace's steps for one of the document's and all inside it, sorted.
  [[nodiscard]] std::vector<StepId> traceSteps(StepId documentStep) const;

 signals:
  void timelineChanged();
  /// Empty when there is nothing more to say.
  void noticed(const QString& message);
  void failed(const QString& message);
  /// A way on from what was said last.
  void offered(const QString& label, const std::function<void()>& action);
  void wrote(const QString& file);

 private:
  struct Shown {
    std::shared_ptr<const TimelineModel> timeline;
    ScenarioSource source;      ///< What the document said at the time,
    std::vector<StepId> steps;  ///< and the ids that its steps had.
    bool isRecording = false;
    bool wasRun = false;
    RunTarget target;
  };

  /// Returns whether `action` did not throw.
  bool attempt(const std::function<void()>& action);
  void openTraceFile(const std::filesystem::path& file);
  void showLessonRecording();
  /// Says how a run went, and offers what would get round a refusal.
  void conclude(const RunResult& result, const QString& warnings, const RunRequest& request);
  [[nodiscard]] Shown ofDocument(std::shared_ptr<const TimelineModel> timeline) const;
  void show(Shown shown, const QString& notice = {});

  Document document_;
  std::optional<Lesson> lesson_;
  Shown shown_;
  Grouping grouping_ = Grouping::Streams;
  BackgroundJob job_;
};

}  // namespace streamscope
