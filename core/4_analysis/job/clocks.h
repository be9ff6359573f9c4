#pragma once

#include <span>
#include <string>

#include "core/4_analysis/job/rank_summary.h"

namespace streamscope {

/// Puts ranks whose `shift` follows from their own clocks on the first rank's clock, by the ends of
/// their collectives. Corrections are whole microseconds. docs/jobs.md gives the reasoning.
/// Returns why the ranks cannot be of one job, or nothing if they can.
std::string correctClocks(std::span<RankSummary> ranks);

/// "the clocks of ranks 4 to 7 were corrected by up to 312 ms, to within 8 µs". Empty if none was.
std::string describeCorrections(std::span<const RankSummary> ranks);

}  // namespace streamscope
