#pragma once

#include <string_view>

#include "core/1_base/byte_sink.h"
#include "core/3_trace/trace.h"

// The Chrome trace-event format, which Perfetto opens. Each event's `args` holds its row exactly,
// and the object "streamscope" the rest, so that reading it back loses nothing.
namespace streamscope {

/// Streams: memory does not grow with the text.
void writeChromeJson(const Trace& trace, const ByteSink& sink);

/// Whether a file that starts with these bytes is JSON exactly as Streamscope exported it.
bool isOwnJson(std::string_view start);

}  // namespace streamscope
