#pragma once

#include <QSplitter>

#include "ui/analysis/operation_columns.h"
#include "ui/common/text_panel.h"

namespace streamscope {

/// What changed between two runs: the wall time, each finding and each operation.
class ComparisonPanel : public QSplitter {
  Q_OBJECT

 public:
  ComparisonPanel();

  /// With null, says how to start a comparison.
  void present(std::shared_ptr<const ComparedRuns> runs);

 signals:
  /// Either is none if that run lacks it.
  void operationChosen(OpId before, OpId after);

 private:
  std::shared_ptr<const ComparedRuns> runs_;
  TextPanel* summary_;
  DataTable* table_;
};

}  // namespace streamscope
