#pragma once

#include "ui/common/text_panel.h"
#include "ui/window/analysis_panels.h"

namespace streamscope {

/// Keeps the timeline in step with the workspace, and its selection with the document's current
/// step and with the panels that speak of it. Make it before anything else that follows the
/// workspace and uses the timeline.
class TimelineLink : public QObject {
  Q_OBJECT

 public:
  TimelineLink(Workspace& workspace, TimelineView& timeline, QObject* parent);

  void connectPanels(AnalysisPanels& analysis, TextPanel& details);

 private:
  void followRun();
  void followFreshness();
  void followItem();
  void followStep();
  /// What stands in for a timeline that there is not.
  [[nodiscard]] QString placeholder() const;
  /// Of the selection in that one of the timelines.
  void showDetails(TimelineView& timeline);

  Workspace& workspace_;
  TimelineView& timeline_;
  WhyPanel* why_ = nullptr;
  TextPanel* details_ = nullptr;
  TimelineView* detailed_;             ///< The timeline that the panels speak of.
  std::pair<int, std::string> shown_;  ///< The document and the variant of the last run.
};

}  // namespace streamscope
