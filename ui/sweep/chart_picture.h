#pragma once

#include <filesystem>

#include "core/sweep/chart.h"
#include "ui/theme.h"

namespace streamscope {

/// See `writePicture`.
void exportChart(const Chart& chart, const Theme& theme, const std::filesystem::path& path);

}  // namespace streamscope
