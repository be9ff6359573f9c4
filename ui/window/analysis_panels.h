#pragma once

#include "ui/analysis/comparison_panel.h"
#include "ui/analysis/findings_panel.h"
#include "ui/analysis/range_note.h"
#include "ui/analysis/why_panel.h"
#include "ui/code/source_panel.h"
#include "ui/timeline/loop_bar.h"
#include "ui/timeline/search_bar.h"
#include "ui/window/compare_commands.h"
#include "ui/workspace/fix_search.h"

namespace streamscope {

/// The panels and commands that explain a run, kept in step with the workspace and the timelines.
/// The window places the widgets, and so owns them.
class AnalysisPanels : public QObject {
  Q_OBJECT

 public:
  AnalysisPanels(Workspace& workspace, TimelineView& timeline, QWidget& window);

  LoopBar* const loop;
  WhyPanel* const why;
  SourcePanel* const source;
  RangeNote* const rangeNote;
  FindingsPanel* const findings;
  DataTable* const operations;
  DataTable* const kernels;
  SearchBar* const search;
  ComparisonPanel* const comparison;
  TimelineView* const otherTimeline;  ///< Hidden unless runs are compared.
  CompareCommands* const compare;
  QAction* const waits;
  QAction* const criticalPath;
  QAction* const engines;
  /// Is offered each stack first. If it returns true, `source` is not needed.
  std::function<bool(const Trace&, FrameId)> showStackInEditor;

 signals:
  /// How many findings matter, with the scenario's problems.
  void findingsCounted(std::size_t count);
  void replicaRequested(const streamscope::ReplicaRequest& request);

 private:
  void connectTables();
  void connectSource();
  void followFixes();
  void followComparison();
  void listKernels();
  void setLayers();
  void goToFinding(const Finding& finding);
  void goToRace(const ReportedRace& race);
  void showStack(const TimelineView& timeline, FrameId stack) const;
  void requestReplica(const std::shared_ptr<const Finding>& finding);
  /// What the tables keep to.
  [[nodiscard]] std::optional<TimeRange> range() const { return timeline_.scene().measured; }

  Workspace& workspace_;
  TimelineView& timeline_;
  FixSearch* fixes_;
  std::shared_ptr<const std::vector<KernelTotal>> totals_;
  std::optional<TimeRange> viewOfFinding_;  ///< What choosing the last one zoomed to.
};

}  // namespace streamscope
