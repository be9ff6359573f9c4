#pragma once

#include <QSplitter>

#include "ui/analysis/operation_columns.h"
#include "ui/common/text_panel.h"

namespace streamscope {

/// What changed between two runs: the time, and each finding, site and operation.
class ComparisonPanel : public QSplitter {
  Q_OBJECT

 public:
  ComparisonPanel();

  /// With null, says how to start a comparison. With a range, it lists only the operations that the
  /// second run has there.
  void present(std::shared_ptr<const ComparedRuns> runs, std::optional<TimeRange> range);

 signals:
  /// Either is none if that run lacks it.
  void operationChosen(OpId before, OpId after);

 private:
  std::shared_ptr<const ComparedRuns> runs_;
  TextPanel* summary_;
  DataTable* table_;
};

}  // namespace streamscope
