#pragma once

#include <filesystem>
#include <vector>

#include "core/3_trace/trace.h"

namespace streamscope {

/// The traces in a folder or, if it has none, in the folders within it. They are in the order of
/// their names, with numbers compared by value. Other files, such as settings, are left out.
std::vector<std::filesystem::path> traceFilesIn(const std::filesystem::path& folder);

/// 3 for "run-rank3.json" or "rank_3/trace.json". None if the name does not say.
Rank rankInName(const std::filesystem::path& file);

}  // namespace streamscope
