#pragma once

#include <filesystem>

#include "core/base/byte_sink.h"
#include "core/base/progress.h"
#include "core/trace/trace.h"

// The Chrome trace-event format, which Perfetto opens. Each event's `args` holds its row exactly,
// and the object "streamscope" the rest, so that reading it back loses nothing.
namespace streamscope {

/// Streams: memory does not grow with the text.
void writeChromeJson(const Trace& trace, const ByteSink& sink);

/// Reads only what `writeChromeJson` wrote. Throws `FormatError`.
Trace readChromeJson(const std::filesystem::path& path, ReadMonitor monitor = {});

/// Whether a file that starts so is as `writeChromeJson` left it.
bool isOwnJson(std::string_view start);

}  // namespace streamscope
