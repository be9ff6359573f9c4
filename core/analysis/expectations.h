#pragma once

#include <string>
#include <vector>

#include "core/check/problem.h"
#include "core/trace/trace.h"

namespace streamscope {

struct Verdict {
  std::string expectation;  ///< "overlap: [upload1, work0]".
  bool held = false;
  std::string reason;  ///< Why not.
};

struct Verdicts {
  std::vector<Verdict> checked;
  /// Kinds of expectation that were asked for but cannot be judged from times alone.
  std::vector<std::string> uncheckedKinds;
};

/// Judges `overlap` and `serial` among the expectations of the variant that the trace is a run of,
/// and `problem` and `no_problem` if it is given the scenario's problems.
Verdicts checkExpectations(const Trace& trace, const std::vector<Problem>* problems = nullptr);

}  // namespace streamscope
