#pragma once

#include <span>
#include <string>

#include "core/4_analysis/findings/races.h"

namespace streamscope {

/// The text of a scenario with the two operations of each of the first few races, in a variant that
/// races and one that waits.
std::string scenarioOfRaces(const Trace& trace, std::span<const ReportedRace> races);

}  // namespace streamscope
