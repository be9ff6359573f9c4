#pragma once

#include <vector>

#include "core/analysis/critical_path.h"
#include "core/analysis/finding.h"

namespace streamscope {

/// Why everything in a trace waited, and what that cost. It comes from the trace alone, whoever
/// made that, and never from the simulator or the scenario.
struct Analysis {
  Waits waits;
  CriticalPath path;
  std::vector<Finding> findings;  ///< With the largest saving first.
};

/// O(n log n).
Analysis analyse(const Trace& trace);

/// A trace with its analysis.
struct AnalysedTrace {
  explicit AnalysedTrace(Trace whole) : trace(std::move(whole)), analysis(analyse(trace)) {}

  Trace trace;
  Analysis analysis;
};

}  // namespace streamscope
