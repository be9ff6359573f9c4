#pragma once

#include "core/1_base/units.h"

// How closely the analysis reads times. docs/analysis.md says what follows from each.
namespace streamscope {

/// The clocks of the host and of a GPU's engines disagree by up to this.
inline constexpr Nanos kClockSkew = 5 * kMicrosecond;

/// An inference is the cause only if it held the operation this much longer than all the rules.
inline constexpr Nanos kRuleLead = 10 * kMicrosecond;

/// Released work starts within this. A longer gap needs a cause of its own.
inline constexpr Nanos kHandOver = 25 * kMicrosecond;

/// A thread that sleeps takes longer to go on than a GPU does.
inline constexpr Nanos kResume = 100 * kMicrosecond;

/// A shorter wait is not worth a finding.
inline constexpr Nanos kNoticeable = 20 * kMicrosecond;

}  // namespace streamscope
