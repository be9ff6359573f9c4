#pragma once

#include <QComboBox>

#include "ui/workspace/workspace.h"

namespace streamscope {

/// Chooses where the workspace's runs go: this GPU, the simulator, or another machine's GPU.
class TargetMenu : public QComboBox {
  Q_OBJECT

 public:
  explicit TargetMenu(Workspace& workspace);

 private:
  void list();
  void follow();
  void addMachine();

  Workspace& workspace_;
  std::vector<RunTarget> targets_;  ///< Of the items but the last, which asks for a machine.
  int chosen_ = 0;
};

}  // namespace streamscope
