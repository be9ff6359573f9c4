#pragma once

#include <memory>

#include "core/6_experiment/fix/fix.h"
#include "ui/workspace/workspace.h"

namespace streamscope {

/// Keeps the fixes for the run that is shown, while that run is of the scenario as it stands.
/// It has a thread of its own, so that it never keeps the user from pressing Run.
class FixSearch : public QObject {
  Q_OBJECT

 public:
  FixSearch(Workspace& workspace, QObject* parent);

  /// Null if there are none to apply now, and then `remark` may say why.
  [[nodiscard]] std::shared_ptr<const Fixes> fixes() const { return found_; }
  [[nodiscard]] QString remark() const;

  /// Edits the scenario, as one undoable step.
  void apply(const Fix& fix);

 signals:
  void changed();

 private:
  void follow();
  void start();

  Workspace& workspace_;
  std::shared_ptr<const AnalysedTrace> run_;
  QTimer pause_;  ///< Keeps it from slowing down a stream of edits.
  std::shared_ptr<const Fixes> found_;
  QString remark_;
  LatestJob job_;
};

}  // namespace streamscope
