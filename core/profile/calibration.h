#pragma once

#include <span>

#include "core/profile/profile.h"
#include "core/scenario/source.h"
#include "core/trace/trace.h"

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
