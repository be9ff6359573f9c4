#pragma once

#include <QAction>
#include <QComboBox>
#include <QToolBar>

#include "ui/workspace/runner.h"

namespace streamscope {

/// Run and Cancel, with where to run, the variant, the number of runs and the time-out.
class RunBar : public QToolBar {
  Q_OBJECT

 public:
  RunBar(Workspace& workspace, Runner& runner);

  /// For a menu to show as well.
  [[nodiscard]] QList<QAction*> commands() const { return {run_, cancel_, live_, release_}; }

 private:
  QList<QAction*> addLabelled(const QString& label, QWidget* input, const QString& name);
  void listVariants();

  Workspace& workspace_;
  QAction* run_;
  QAction* cancel_;
  QAction* live_;
  QAction* release_;
  QComboBox* variant_;
  QStringList variants_;
  QList<QAction*> variantControls_;
};

}  // namespace streamscope
