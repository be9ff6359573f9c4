#pragma once

#include <filesystem>

#include "core/trace/trace.h"

namespace streamscope {

/// Whether a file is a trace of any make, rather than a scenario, by its first bytes.
bool looksLikeTrace(const std::filesystem::path& path);

/// Reads a trace in whichever format its contents show. Throws `Error`, naming the file.
Trace openTrace(const std::filesystem::path& path);

}  // namespace streamscope
