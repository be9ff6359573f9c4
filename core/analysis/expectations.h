#pragma once

#include <string>
#include <vector>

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

/// Judges `overlap` and `serial` among the expectations of the variant that the trace is a run of.
Verdicts checkExpectations(const Trace& trace);

}  // namespace streamscope
