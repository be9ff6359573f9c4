#pragma once

#include <span>
#include <vector>

#include "core/4_analysis/job/rank_summary.h"

namespace streamscope {

/// For each rank, the position of the first that uses the same GPU. A launcher can give each rank a
/// GPU of its own as number 0, so the number is not enough: ranks on one GPU also take turns.
std::vector<std::size_t> firstOnSameGpu(std::span<const RankSummary> ranks);

}  // namespace streamscope
