#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/4_analysis/analysis.h"
#include "core/4_scenario/check/problem.h"

namespace streamscope {

struct Verdict {
  std::string expectation;  ///< "overlap: [upload1, work0]".
  bool held = false;
  std::string reason;  ///< Why not.
};

struct Verdicts {
  std::vector<Verdict> checked;
  bool expectsDeadlock = false;
};

/// The wall time of another variant, run as the trace was. It may throw `Error`.
using VariantRunner = std::function<Nanos(const std::string& variant)>;

/// Judges the expectations of the variant that the trace is a run of. `problem` and `no_problem`
/// are left out without the scenario's problems, and `slower_than` without `runVariant`.
Verdicts checkExpectations(const Trace& trace, const Analysis& analysis,
                           const std::vector<Problem>* problems = nullptr,
                           const VariantRunner& runVariant = {});

}  // namespace streamscope
