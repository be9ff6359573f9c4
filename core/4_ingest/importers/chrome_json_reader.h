#pragma once

#include <filesystem>

#include "core/1_base/progress.h"
#include "core/3_trace/trace.h"

namespace streamscope {

/// Reads only JSON that Streamscope exported. Throws `FormatError`.
Trace readChromeJson(const std::filesystem::path& path, ReadMonitor monitor = {});

}  // namespace streamscope
