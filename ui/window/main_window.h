#pragma once

#include <QMainWindow>

#include "ui/composer/composer.h"
#include "ui/lessons/about_panel.h"
#include "ui/window/analysis_panels.h"
#include "ui/window/file_commands.h"

namespace streamscope {

/// Puts the composer, the timeline and the panels together, and keeps their selections in step.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  MainWindow();
  ~MainWindow() override;

  Workspace& workspace() { return workspace_; }

 protected:
  void closeEvent(QCloseEvent* event) override;

 private:
  void arrangePanels();
  void addCommands();
  void followDocument();
  void followTimelineSelection();
  void followStepSelection(StepId step);
  /// Of the selection in that one of the timelines.
  void showDetails(TimelineView& timeline);

  Workspace workspace_;
  Composer* composer_;
  TimelineView* timeline_;
  Banner* banner_;
  AboutPanel* about_;
  TextPanel* details_;
  FileCommands* files_;
  AnalysisPanels* analysis_;
  TimelineView* detailed_ = nullptr;  ///< The timeline that the panels speak of.
};

}  // namespace streamscope
