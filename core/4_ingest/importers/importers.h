#pragma once

#include <filesystem>
#include <optional>

#include "core/1_base/progress.h"
#include "core/3_trace/trace.h"

// The readers of traces in other formats than .sstrace. trace_formats.cpp chooses among them.
namespace streamscope {

/// Reads the JSON of PyTorch's profiler, of any version, plain or compressed. Memory follows the
/// trace and not the text. Returns nothing for JSON that Streamscope exported, which shows only at
/// its end. Throws `FormatError` for any other.
std::optional<Trace> readKineto(const std::filesystem::path& path, ReadMonitor& monitor);

/// Reads what `nsys export -t sqlite` makes, of any version. Throws `FormatError`, which names the
/// maker of any other database that it knows.
Trace readNsight(const std::filesystem::path& path, ReadMonitor& monitor);

/// Reads only JSON that Streamscope exported. Throws `FormatError`.
Trace readChromeJson(const std::filesystem::path& path, ReadMonitor monitor = {});

}  // namespace streamscope
