#pragma once

#include "core/3_trace/category.h"
#include "core/4_analysis/analysis.h"

namespace streamscope {

/// What happened within a stretch of time. Whatever reaches beyond it counts for its part inside.
struct RangeStatistics {
  struct Work {
    std::size_t count = 0;
    Nanos time = 0;
    Bytes bytes = 0;  ///< At each copy's own mean rate.
  };

  std::array<Work, kEnumNames<Category>.size()> byCategory{};  ///< Of the operations.
  Nanos busy = 0;                                              ///< As in `Summary`.
  Nanos overlap = 0;                                           ///< As in `Summary`.
  ByCause<Nanos> waited;    ///< By operations, summed; but not behind their own stream or graph.
  ByCause<Nanos> critical;  ///< On the critical path.
};

/// O(n log n).
RangeStatistics statisticsOf(const AnalysedTrace& run, TimeRange range);

}  // namespace streamscope
