#pragma once

#include <filesystem>

#include "core/1_base/progress.h"
#include "core/3_trace/trace.h"

namespace streamscope {

/// Reads what `nsys export -t sqlite` makes, of any version. Throws `FormatError`, which names the
/// maker of any other database that it knows.
Trace readNsight(const std::filesystem::path& path, ReadMonitor& monitor);

}  // namespace streamscope
