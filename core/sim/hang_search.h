#pragma once

#include <optional>

#include "core/profile/profile.h"
#include "core/sim/hang.h"

namespace streamscope::sim {

/// Simulates a program until it hangs: as usual, and then with the kernels that are released
/// together placed in other orders, those nearest to the usual one first. Throws as `simulate`
/// does.
std::optional<Hang> findHang(const Program& program, const Profile& profile);

}  // namespace streamscope::sim
