#pragma once

#include <filesystem>
#include <string_view>

#include "core/1_base/progress.h"
#include "core/3_trace/trace.h"

// `record`'s side of the folder that spool.h describes.
namespace streamscope {

/// Beside `output`, which is where other machines are likely to see it too. Throws `Error`.
std::filesystem::path makeSpoolFolder(const std::filesystem::path& output, std::string_view title);

bool isSpoolFolder(const std::filesystem::path& path);

/// Whether any recorder is still writing to it.
bool hasOpenSpools(const std::filesystem::path& folder);

/// Tells the recorders that the user has pressed Ctrl-C.
void interruptRecorders(const std::filesystem::path& folder);
/// Has them finish, and gives them a moment to.
void stopRecorders(const std::filesystem::path& folder);

/// All that they have written so far, as one trace.
Trace readSpoolFolder(const std::filesystem::path& folder, ReadMonitor monitor = {});

}  // namespace streamscope
