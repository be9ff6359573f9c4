#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/1_base/progress.h"
#include "core/3_trace/trace.h"

namespace streamscope {

/// A kind of file that Streamscope opens as a trace. trace_formats.cpp has the table of them.
struct TraceFormat {
  /// The usual ending of its name. Only its first bytes decide how a file is read.
  std::string_view ending;
  /// The bytes with which it starts. Empty for JSON, which has none that are fixed.
  std::string_view magic;
  /// Throws `FormatError`.
  Trace (*read)(const std::filesystem::path&, ReadMonitor&);
};

/// Null if a file that starts with these bytes is in no such format. Any JSON counts, although a
/// scenario can be JSON too.
const TraceFormat* formatOfStart(std::string_view start);

/// Like `formatOfStart`, but JSON counts only if it has the keys of a trace.
bool isStartOfTrace(std::string_view start);

/// Reads a regular file in any of the formats, or says what else it is. Throws `FormatError`.
Trace readTraceFile(const std::filesystem::path& path, ReadMonitor& monitor);

bool hasTraceEnding(const std::filesystem::path& path);

/// "*.sstrace *.json …", for file dialogs.
std::string traceFilePatterns();

}  // namespace streamscope
