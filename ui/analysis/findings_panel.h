#pragma once

#include <memory>

#include <QLabel>
#include <QScrollArea>
#include <QSplitter>
#include <QTreeWidget>

#include "core/6_experiment/fix/fix.h"

namespace streamscope {

/// A scenario's problems, a checked program's races and a run's findings, and for the chosen one
/// its advice and its fixes.
class FindingsPanel : public QSplitter {
  Q_OBJECT

 public:
  FindingsPanel();

  /// Either may be null. `remark` says why there are no `fixes`, if they were to be expected.
  /// With a range, it lists only the findings that have a case there.
  void present(std::shared_ptr<const AnalysedTrace> run, std::shared_ptr<const Fixes> fixes,
               const QString& remark, std::optional<TimeRange> range);

  /// Whose findings it lists.
  [[nodiscard]] const std::shared_ptr<const AnalysedTrace>& run() const { return run_; }

 signals:
  void findingChosen(const Finding& finding);
  void siteChosen(const Site& site);
  void problemChosen(const Problem& problem);
  void raceChosen(const ReportedRace& race);
  void scenarioOfRaceRequested(const std::shared_ptr<const ReportedRace>& race);
  void fixChosen(const Fix& fix);
  /// A program cannot be edited here, but a scenario made of its trace can.
  void replicaRequested(const std::shared_ptr<const Finding>& finding);

 private:
  /// Each is null unless the current row is one.
  [[nodiscard]] const Problem* currentProblem() const;
  [[nodiscard]] const ReportedRace* currentRace() const;
  [[nodiscard]] const Finding* currentFinding() const;

  void listProblems();
  /// Returns the row of `kept`, if it is listed.
  QTreeWidgetItem* listFindings(const Finding* kept);
  void showAdvice();
  void showRace(const ReportedRace& race);
  void announce();
  [[nodiscard]] QWidget* listOfSites(const Finding& finding);
  [[nodiscard]] QWidget* offerOf(const Fix& fix);
  [[nodiscard]] QWidget* offerOfReplica();

  std::shared_ptr<const AnalysedTrace> run_;
  std::shared_ptr<const Fixes> fixes_;
  QString remark_;
  std::optional<TimeRange> range_;
  QTreeWidget* list_;
  QScrollArea* advice_;
};

}  // namespace streamscope
