#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/3_trace/trace.h"
#include "core/4_scenario/profile/profile.h"

namespace streamscope::accuracy {

/// How well the simulator predicts one recording.
struct Score {
  std::string name;
  Nanos measured = 0;
  Nanos simulated = 0;
  double spread = 0;  ///< Of the GPU's own runs: the longest less the shortest, over the median.
  std::uint64_t pairs = 0;        ///< Of operations.
  std::uint64_t pairsAgreed = 0;  ///< That overlap in both traces, or in neither.
  std::uint64_t overlapping = 0;  ///< In either.

  /// Of the wall time, as a share of the measured one; negative if the simulation is shorter.
  [[nodiscard]] double error() const;
};

/// Simulates the recording's own scenario. O(operations²).
Score score(const Trace& recording, const Profile& profile);

/// Errors and spreads are absolute shares, at the median and the 95th percentile.
struct Figures {
  std::size_t scenarios = 0;
  double medianError = 0;
  double highError = 0;
  double medianSpread = 0;
  double highSpread = 0;
  /// The mean of the scenarios' shares, so that a few with millions of pairs do not drown the rest.
  double agreement = 0;
  /// Likewise, but only among the pairs that overlap in either trace.
  double agreementOnOverlaps = 0;
};

/// `scores` must not be empty.
Figures figuresOf(std::span<const Score> scores);

}  // namespace streamscope::accuracy
