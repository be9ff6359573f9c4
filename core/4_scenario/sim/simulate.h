#pragma once

#include <optional>
#include <stop_token>

#include "core/2_rules/cause.h"
#include "core/3_trace/trace.h"
#include "core/4_scenario/profile/profile.h"
#include "core/4_scenario/program/program.h"
#include "core/4_scenario/sim/hang.h"
#include "core/4_scenario/sim/placement_order.h"

// The simulator predicts the trace that a run under the tracer would give. docs/simulator.md
// describes its mechanisms, and how well they predict.
namespace streamscope {

struct Simulation {
  Trace trace;                    ///< Knows nothing of the scenario's text, title or variant.
  std::optional<sim::Hang> hang;  ///< If set, the trace ends soon after all came to a halt.
  std::vector<Cause> causes;      ///< By operation, if they were asked for and nothing hung.
};

/// Deterministic, and about linear in the calls. A program that uses more GPUs than the profile has
/// gets more of the same. Throws `Error` if a kernel does not fit the GPU, or when told to stop.
Simulation simulate(const Program& program, const Profile& profile,
                    const std::stop_token& stop = {});

/// The same, with the simulator's own reasons in `causes`, against which the analysis is tested.
Simulation simulateWithCauses(const Program& program, const Profile& profile);

/// The same, with the kernels that are released together placed as `order` says.
Simulation simulateInOrder(const Program& program, const Profile& profile,
                           sim::PlacementOrder& order, const std::stop_token& stop);

}  // namespace streamscope
