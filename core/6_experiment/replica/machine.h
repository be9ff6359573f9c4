#pragma once

#include "core/4_analysis/analysis.h"
#include "core/4_scenario/profile/profile.h"
#include "core/4_scenario/syntax/node.h"

namespace streamscope::replica {

/// What the trace shows of its machine, so that the simulator moves data and starts work as fast.
struct Machine {
  Node figures;                   ///< A scenario's `machine`.
  Profile profile;                ///< The default one, with those figures.
  std::uint32_t connections = 0;  ///< If the trace shows another number than the usual.
};

Machine machineOf(const AnalysedTrace& run);

}  // namespace streamscope::replica
