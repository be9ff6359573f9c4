#pragma once

#include <string>
#include <vector>

#include "core/4_analysis/analysis.h"
#include "core/4_scenario/program/program.h"

namespace streamscope::replica {

/// What a user must know before trusting a replica: that processes shared a GPU, or that its
/// simulation is more than 5% from the trace, and what in the trace may be why.
std::vector<std::string> shortcomingsOf(const Program& replica, const AnalysedTrace& run);

}  // namespace streamscope::replica
