#pragma once

#include "core/4_analysis/analysis.h"

namespace streamscope {

/// One iteration's worth of time in which a finding of the steady state shows as it usually does.
/// It begins before a sync or a pause of the host, so that it holds the work that they delay. It is
/// several iterations if one has too little to show. Nothing for a finding of another phase.
std::optional<TimeRange> typicalRangeOf(const AnalysedTrace& run, const Finding& finding);

}  // namespace streamscope
