#pragma once

#include <string>

#include "app/cli/terminal.h"
#include "core/4_analysis/comparison.h"

namespace streamscope::cli {

/// Both timelines on one scale, and the findings and operations that changed.
std::string textComparison(const AnalysedTrace& before, const AnalysedTrace& after,
                           const Comparison& comparison, const Terminal& terminal);

}  // namespace streamscope::cli
