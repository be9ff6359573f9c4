#pragma once

#include <string>
#include <vector>

#include "core/6_experiment/fix/fix.h"
#include "core/6_experiment/lessons/expectations.h"

namespace streamscope::cli {

/// All that is said of one run, as text or as JSON.
struct Report {
  const AnalysedTrace& run;
  std::vector<Problem> problems;
  std::vector<std::string> warnings;
  Verdicts verdicts;
  /// `explain` tries fixes, and gives the findings' reasons and the critical path as text too.
  bool inFull = false;
  Fixes fixes;
  bool byKernel = false;  ///< With the totals of each name.
};

}  // namespace streamscope::cli
