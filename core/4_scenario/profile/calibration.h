#pragma once

#include <span>

#include "core/3_trace/source.h"
#include "core/3_trace/trace.h"
#include "core/4_scenario/profile/profile.h"

// Measuring a profile: a scenario that tries each mechanism alone, and the reading of its trace.
namespace streamscope {

/// Without `managed` it leaves out managed memory, which some systems cannot prefetch.
ScenarioSource calibrationScenario(bool managed);

/// The figures that a run of that scenario shows; the rest are `Profile`'s own. Throws `Error` if
/// the trace has gaps.
Profile fitProfile(const Trace& trace);

/// Each figure's median. `profiles` must not be empty.
Profile medianOf(std::span<const Profile> profiles);

}  // namespace streamscope
