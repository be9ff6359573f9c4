#pragma once

#include <string>

#include "core/4_analysis/comparison.h"
#include "core/7_session/report/text_style.h"

namespace streamscope {

/// Both timelines on one scale, and the findings and operations that changed.
std::string textComparison(const AnalysedTrace& before, const AnalysedTrace& after,
                           const Comparison& comparison, const TextStyle& style);

}  // namespace streamscope
