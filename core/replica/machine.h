#pragma once

#include "core/analysis/analysis.h"
#include "core/scenario/node.h"

namespace streamscope::replica {

/// A scenario's `machine`: the figures of a profile that the trace shows, so that the simulator
/// moves data and starts work as fast as the traced machine did.
Node machineOf(const AnalysedTrace& run);

}  // namespace streamscope::replica
