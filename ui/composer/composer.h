#pragma once

#include <QTabWidget>
#include <QWidget>

#include "ui/common/banner.h"
#include "ui/composer/step_drag.h"

namespace streamscope {

/// The pages on which a scenario is put together, over a line that names its first mistake or
/// problem.
class Composer : public QWidget {
  Q_OBJECT

 public:
  Composer(Workspace& workspace, StepDrag& drag);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void showProblem();

  Workspace& workspace_;
  QTabWidget* tabs_;
  Banner* problem_;
};

}  // namespace streamscope
