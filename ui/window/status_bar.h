#pragma once

#include <QLabel>
#include <QStatusBar>

#include "ui/workspace/runner.h"

namespace streamscope {

/// The progress of slow work, the last file written, and which GPU there is.
class StatusBar : public QStatusBar {
  Q_OBJECT

 public:
  StatusBar(Workspace& workspace, const Runner& runner);

  /// On how to work the timeline.
  void showHint(bool shown);

 private:
  QLabel* hint_;
  BackgroundJob probe_;
};

}  // namespace streamscope
