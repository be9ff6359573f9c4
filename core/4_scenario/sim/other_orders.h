#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "core/4_scenario/profile/profile.h"
#include "core/4_scenario/sim/simulate.h"

namespace streamscope::sim {

/// Simulates a program until it hangs: as usual, and then with the kernels that are released
/// together placed in other orders, those nearest to the usual one first. If none hangs, it
/// gives the usual one. Throws as `simulate` does.
Simulation simulateUntilHang(const Program& program, const Profile& profile,
                             const std::stop_token& stop = {});

/// If the wall time depends on which of the kernels that are released together is placed first: a
/// sentence that gives both outcomes. It tries a few orders, and only for a short program.
std::optional<std::string> otherOutcomeOf(const Program& program, const Profile& profile,
                                          Nanos usualWall, const std::stop_token& stop = {});

}  // namespace streamscope::sim
