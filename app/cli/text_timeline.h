#pragma once

#include <string>

#include "app/cli/terminal.h"
#include "core/trace/trace.h"

namespace streamscope::cli {

/// A line for each host thread, stream and device's overlap, with an axis and a legend. Each kind
/// of work has its own character, so it reads without colour.
std::string textTimeline(const Trace& trace, const Terminal& terminal);

}  // namespace streamscope::cli
