#pragma once

#include <memory>
#include <stop_token>
#include <vector>

#include "core/4_analysis/findings/finding.h"
#include "core/4_analysis/waits/critical_path.h"

namespace streamscope {

/// Why everything in a trace waited, and what that cost. It comes from the trace alone, whoever
/// made that, and never from the simulator or the scenario.
struct Analysis {
  Dependencies graph;
  Waits waits;
  CriticalPath path;
  std::vector<Finding> findings;  ///< With the largest saving first.
};

/// O(n log n). Throws `Error` if told to stop.
Analysis analyse(const Trace& trace, const std::stop_token& stop = {});

/// A trace with its analysis.
struct AnalysedTrace {
  explicit AnalysedTrace(Trace whole)
      : AnalysedTrace(std::make_shared<const Trace>(std::move(whole))) {}
  /// Of one that is being shown already.
  explicit AnalysedTrace(std::shared_ptr<const Trace> whole, const std::stop_token& stop = {})
      : shared(std::move(whole)), trace(*shared), analysis(analyse(trace, stop)) {}

  std::shared_ptr<const Trace> shared;
  const Trace& trace;
  Analysis analysis;
};

}  // namespace streamscope
