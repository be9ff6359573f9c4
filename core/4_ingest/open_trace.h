#pragma once

#include <filesystem>

#include "core/1_base/progress.h"
#include "core/3_trace/trace.h"

namespace streamscope {

/// Whether a file is for `openTrace` to read or to refuse, rather than a scenario, by its first
/// bytes. A pipe counts too, as does a folder of traces or one that an interrupted `record` leaves.
bool looksLikeTrace(const std::filesystem::path& path);

/// Reads a trace in whichever format its contents show. "-" is standard input. Throws `Error`,
/// naming the file.
Trace openTrace(const std::filesystem::path& path, ReadMonitor monitor = {});

}  // namespace streamscope
