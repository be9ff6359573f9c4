#pragma once

#include <QStatusBar>

#include "ui/window/workspace.h"

namespace streamscope {

/// The progress of slow work, the last file written, and which GPU there is.
class StatusBar : public QStatusBar {
  Q_OBJECT

 public:
  explicit StatusBar(Workspace& workspace);

 private:
  BackgroundJob probe_;
};

}  // namespace streamscope
