#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/4_analysis/analysis.h"
#include "core/4_scenario/check/problem.h"
#include "core/4_scenario/document/scenario.h"
#include "core/4_scenario/profile/profile.h"

namespace streamscope {

/// An edit of a scenario, and what the simulator makes of it.
struct Fix {
  std::string title;                   ///< "Pin 'input'".
  std::optional<FindingKind> finding;  ///< The finding that it is for, if any.
  std::size_t problem = 0;             ///< With no finding, its place in `Fixes::problems`.
  Scenario scenario;                   ///< As edited. Its steps keep their ids.
  Nanos predictedWall = 0;
};

struct Fixes {
  std::vector<Problem> problems;  ///< The problems of the unedited scenario.
  Nanos simulatedWall = 0;        ///< The wall time of the unedited scenario.
  std::string device;             ///< The GPU that was simulated.
  std::vector<Fix> offered;       ///< For the problems, and then for the findings in their order.
};

/// Each edit is simulated and checked, which a larger scenario would take too long for.
inline constexpr std::size_t kMostCallsToFix = 100'000;

/// Tries edits of `scenario`, of which `run` is a run with `choices`. One is offered only if the
/// checker finds no problem that was not there before, and it fixes a race or gains time. Throws
/// `Error`, also when told to stop.
Fixes proposeFixes(const Scenario& scenario, const Choices& choices, const AnalysedTrace& run,
                   const Profile& profile, const std::stop_token& stop = {});

/// "5.41 ms → 4.2 ms, 22.4% less time, simulated on NVIDIA H200".
std::string describePrediction(const Fixes& fixes, const Fix& fix);

}  // namespace streamscope
