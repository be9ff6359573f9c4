#pragma once

#include <string>

#include "app/cli/terminal.h"
#include "core/3_trace/trace.h"

namespace streamscope::cli {

/// A line for each host thread, stream and device's overlap, with an axis and a legend. Each kind
/// of work has its own character, so it reads without colour. The axis is at least `length` long.
std::string textTimeline(const Trace& trace, const Terminal& terminal, Nanos length = 0);

}  // namespace streamscope::cli
