#pragma once

#include <memory>

#include <QMenu>

#include "ui/analysis/operation_columns.h"
#include "ui/workspace/run_sources.h"
#include "ui/workspace/workspace.h"

namespace streamscope {

/// Sets the workspace's run against another, until the workspace has a new one. The
/// simulation of an edit does not count as new, so edits can be held against a fixed run.
class CompareCommands : public QObject {
  Q_OBJECT

 public:
  CompareCommands(Workspace& workspace, QWidget& window);

  /// Both are null while nothing is compared. The workspace's run is the one "after".
  [[nodiscard]] const std::shared_ptr<const ComparedRuns>& runs() const { return runs_; }
  [[nodiscard]] const std::shared_ptr<const TimelineModel>& otherTimeline() const { return other_; }

  void compareWith(const RunSource& obtain);
  void compareWithRecording();

  QMenu* const menu;

 signals:
  void changed();
  void begun();

 private:
  void askAndCompare();
  void show(std::shared_ptr<const ComparedRuns> runs, std::shared_ptr<const TimelineModel> other);
  void followTimeline();
  void refresh();

  Workspace& workspace_;
  QWidget& window_;
  std::shared_ptr<const ComparedRuns> runs_;
  std::shared_ptr<const TimelineModel> other_;
  QAction* withPrevious_;
  QAction* withSimulation_;
  QAction* withRecording_;
  QAction* stop_;
};

}  // namespace streamscope
