#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <set>

#include "core/6_experiment/lessons/lessons.h"
#include "ui/workspace/document.h"
#include "ui/workspace/latest_job.h"
#include "ui/workspace/replica_request.h"
#include "ui/workspace/shown_run.h"

namespace streamscope {

/// What the window works on, without its widgets: a scenario, the timeline that follows it, and the
/// runs so far. Whatever goes wrong is said through `failed`, and changes nothing.
class Workspace : public QObject {
  Q_OBJECT

 public:
  /// Makes a run, on any thread. Throws `Error`.
  using Obtain = std::function<std::shared_ptr<const AnalysedTrace>(const std::stop_token&)>;

  Workspace();

  Document& document() { return document_; }
  /// For slow work that the user has asked for.
  BackgroundJob& job() { return job_; }
  /// Whether that job can start. It says so if not.
  bool isFree();
  /// Returns whether `action` did not throw.
  bool attempt(const std::function<void()>& action);

  void startNew();
  /// A scenario file, a trace file, a lesson's name, or a folder of lessons.
  void open(const std::string& name);
  /// As a copy, which saving does not write back.
  void openLesson(const Lesson& lesson);
  /// A scenario made of the trace that is shown, or of a part of it.
  void openReplica(const ReplicaRequest& request);
  /// False if a trace with no scenario is all that is open. Then it says `refusal`, and how to get
  /// one.
  bool requireScenario(const QString& refusal);
  /// Even if it cannot be read.
  void openText(const ScenarioSource& source, const std::filesystem::path& file);
  bool save(const std::filesystem::path& file);
  void chooseVariant(const std::string& variant) { document_.choose({variant}); }

  /// Null unless the scenario came from a file.
  [[nodiscard]] const Lesson* lesson() const { return lesson_ ? &*lesson_ : nullptr; }
  /// Whether the variant has a question that has been neither run nor given up on.
  [[nodiscard]] bool keepsAnswer(const std::string& variant) const;
  /// Whether the timeline is held back until the learner has chosen an answer.
  [[nodiscard]] bool awaitsPrediction() const;
  /// Gives up on that question, and shows the variant's recording or a simulation if it is chosen.
  void reveal(const std::string& variant);
  /// Empty unless the scenario is as it came, and that variant has one.
  [[nodiscard]] std::filesystem::path recordingOf(const std::string& variant) const;
  /// A run of a variant that is fit to set beside the one shown: simulated if that is, and else the
  /// user's own or the recording, where there is one.
  [[nodiscard]] Obtain runOf(const std::string& variant) const;
  [[nodiscard]] static Obtain atHand(std::shared_ptr<const AnalysedTrace> run);
  [[nodiscard]] static Obtain fileAt(const std::filesystem::path& file);
  [[nodiscard]] Obtain simulationOf(const ScenarioSource& source) const;

  /// Whether each edit is simulated.
  void setLive(bool live);
  /// Whether a simulation of the last edit is on its way.
  [[nodiscard]] bool isCatchingUp() const { return preview_.isBusy(); }
  void setTarget(const RunTarget& target);
  /// Where runs are to go, with the scenario's folder.
  [[nodiscard]] RunTarget target() const;
  /// For this trace and for those to come.
  void regroup(Grouping grouping);
  [[nodiscard]] Grouping grouping() const { return grouping_; }

  /// A run of the scenario as it stands, which is yet to be given its timeline.
  [[nodiscard]] ShownRun blankRun(ShownRun::Origin origin) const;
  void show(ShownRun run);
  [[nodiscard]] const ShownRun& shown() const { return shown_; }
  [[nodiscard]] const RunHistory& history() const { return history_; }
  /// Null until there is a trace.
  [[nodiscard]] const std::shared_ptr<const TimelineModel>& timeline() const {
    return shown_.timeline;
  }
  /// Null too while a large trace is shown and its analysis is still to come.
  [[nodiscard]] std::shared_ptr<const AnalysedTrace> analysed() const {
    return shown_.timeline ? shown_.timeline->run() : nullptr;
  }
  /// Whether the scenario or its variant has changed since the trace was made.
  [[nodiscard]] bool isStale() const { return shown_.timeline && !document_.says(shown_.source); }
  /// Whether to tell the user so: no newer timeline is on its way, and this one is of a scenario.
  [[nodiscard]] bool isOfOtherScenario() const {
    return isStale() && !isCatchingUp() && !timeline()->trace().isOfProgram();
  }

 signals:
  /// A scenario or a trace, and its file unless it is a copy.
  void opened(const QString& file);
  /// A scenario file was not opened, as `failed` has just said, but could be as a draft.
  void unreadable(const streamscope::ScenarioSource& source, const std::filesystem::path& file);
  void courseOpened(const streamscope::Course& course, const QString& folder);
  void timelineChanged();
  /// `isStale` or `isCatchingUp` may have changed, although the timeline has not.
  void freshnessChanged();
  void revealed();
  /// `requireScenario` has just said that there is none.
  void scenarioMissed();
  /// Empty when there is nothing more to say.
  void noticed(const QString& message);
  void failed(const QString& message);
  /// A way on from what was said last.
  void offered(const QString& label, const std::function<void()>& action);
  void wrote(const QString& file);

 private:
  void openScenarioFile(const std::filesystem::path& file);
  void openTraceFile(const std::filesystem::path& file);
  /// `load` replaces the document, or throws.
  void replace(const std::function<void()>& load, std::optional<Lesson> lesson);
  /// For a job that ends by replacing the document. Edits that are made while it runs are not given
  /// up without asking.
  [[nodiscard]] std::function<void(const std::function<void()>&)> guardOfEdits();
  /// On the profile that suits `gpu`. For any thread.
  static std::shared_ptr<const AnalysedTrace> simulationFor(const ScenarioSource& source,
                                                            const RunTarget& target,
                                                            const Trace& gpu,
                                                            const std::stop_token& stop);
  void analyseShown();
  void followDocument();
  void catchUp();
  void showRecording(const std::filesystem::path& file);
  void preview();

  Document document_;
  std::optional<Lesson> lesson_;
  std::set<std::string> revealed_;  ///< Variants.
  ScenarioSource followed_;         ///< What the document said when it last changed.
  bool replacing_ = false;
  bool live_ = true;
  RunTarget target_;
  Trace lastGpu_;  ///< Only the devices of the last run that was measured here.
  Grouping grouping_ = Grouping::Streams;
  ShownRun shown_;
  RunHistory history_;
  LatestJob preview_;
  LatestJob analysis_;
  BackgroundJob job_;
};

/// As one line; empty if it has none.
QString warningsOf(const Trace& trace);

}  // namespace streamscope
