#pragma once

#include <string>

#include "core/3_trace/trace.h"
#include "core/7_session/report/text_style.h"

namespace streamscope {

/// A line for each host thread, stream and device's overlap, with an axis and a legend. Each kind
/// of work has its own character, so it reads without colour. The axis is at least `length` long.
std::string textTimeline(const Trace& trace, const TextStyle& style, Nanos length = 0);

}  // namespace streamscope
