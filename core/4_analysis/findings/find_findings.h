#pragma once

#include <vector>

#include "core/4_analysis/findings/detectors.h"

namespace streamscope {

/// Each kind at most once. Those of the steady state come first, and then the largest saving. O(n).
std::vector<Finding> findFindings(const detect::Facts& facts, const std::optional<Loop>& loop,
                                  WhatIf& whatIf, std::size_t threads);

}  // namespace streamscope
