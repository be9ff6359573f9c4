#pragma once

#include "core/4_analysis/analysis.h"
#include "core/4_scenario/document/scenario.h"

namespace streamscope::replica {

/// The steps, streams, buffers and machine that make the trace's calls again, at their times.
Scenario scenarioOf(const AnalysedTrace& run);

}  // namespace streamscope::replica
