#pragma once

#include <string>
#include <vector>

#include "core/analysis/expectations.h"
#include "core/check/problem.h"
#include "core/trace/trace.h"

namespace streamscope::cli {

/// All that is said of one run, as text or as JSON.
struct Report {
  const Trace& trace;
  const std::vector<Problem>& problems;
  std::vector<std::string> warnings;
  Verdicts verdicts;
};

}  // namespace streamscope::cli
