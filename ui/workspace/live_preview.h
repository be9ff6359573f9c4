#pragma once

#include <span>

#include "ui/workspace/runs.h"

namespace streamscope {

/// Keeps the timeline in step with the document: after each change, it shows an earlier run of the
/// same text, the lesson's recording or a new simulation.
class LivePreview : public QObject {
  Q_OBJECT

 public:
  LivePreview(const Document& document, const OpenLesson& lesson, Runs& runs, Notices& notices);

  /// Whether each edit is simulated.
  void setLive(bool live);
  /// Whether a simulation of the last edit is on its way.
  [[nodiscard]] bool isCatchingUp() const { return preview_.isBusy(); }
  /// Whether to tell the user that the timeline is stale: no newer one is on its way, and this one
  /// is of a scenario.
  [[nodiscard]] bool isOfOtherScenario() const {
    return runs_.isStale() && !isCatchingUp() && !runs_.timeline()->trace().isOfProgram();
  }
  /// Those of the run that is shown. None if it is stale and no newer one is on its way.
  [[nodiscard]] std::span<const Problem> problems() const {
    return !runs_.isStale() || isCatchingUp() ? runs_.shown().problems : std::span<const Problem>();
  }

  /// `load` replaces the document or throws. That is no edit, so it is not followed.
  void loadUnfollowed(const std::function<void()>& load);
  /// Shows the best that there is of the scenario as it stands.
  void catchUp();

 signals:
  /// `Runs::isStale` or `isCatchingUp` may have changed, although the timeline has not.
  void freshnessChanged();

 private:
  void followDocument();
  void showRecording(const std::filesystem::path& file);
  void preview();

  const Document& document_;
  const OpenLesson& lesson_;
  Runs& runs_;
  Notices& notices_;
  ScenarioSource followed_;  ///< What the document said when it last changed.
  bool replacing_ = false;
  bool live_ = true;
  LatestJob preview_;
};

}  // namespace streamscope
