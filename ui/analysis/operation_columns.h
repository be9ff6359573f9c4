#pragma once

#include <memory>

#include "core/4_analysis/comparison.h"
#include "core/4_analysis/figures/kernel_totals.h"
#include "ui/analysis/data_table.h"

namespace streamscope {

/// Two runs, and what changed from the one to the other.
struct ComparedRuns {
  std::shared_ptr<const AnalysedTrace> before;
  std::shared_ptr<const AnalysedTrace> after;
  Comparison changes;
};

/// For a row for each operation of the run.
std::vector<DataTable::Column> operationColumns(const std::shared_ptr<const AnalysedTrace>& run);

/// Keeps those rows to the operations that ran in `range`, if there is one.
DataTable::Wanted operationsIn(const std::shared_ptr<const AnalysedTrace>& run,
                               std::optional<TimeRange> range);

/// For a row for each of the totals, which are the trace's.
std::vector<DataTable::Column> kernelColumns(
    const std::shared_ptr<const Trace>& trace,
    const std::shared_ptr<const std::vector<KernelTotal>>& totals);

/// For a row for each of the changes' `ops`.
std::vector<DataTable::Column> changeColumns(const std::shared_ptr<const ComparedRuns>& runs);

}  // namespace streamscope
