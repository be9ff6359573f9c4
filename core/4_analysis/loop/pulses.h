#pragma once

#include <vector>

#include "core/4_analysis/loop/beats.h"

namespace streamscope::loops {

/// The places at which one name, or one pair of consecutive names, comes up. If it comes once in
/// each pass of a loop, they are evenly spaced.
struct Pulse {
  std::vector<std::uint32_t> beats;
  std::uint32_t period = 0;  ///< The median number of beats from one to the next.
  Nanos length = 0;          ///< The median time from one to the next.
  // Of the passes that are within a factor of two of the period.
  std::size_t ops = 0;
  double time = 0;
  double kernelTime = 0;

  /// The share of the passes that are within a fifth of the period.
  double evenness = 0;

  [[nodiscard]] std::size_t count() const { return beats.size(); }
};

/// One pulse for each level of the nest of loops that does the most, with the innermost first.
std::vector<Pulse> levelsOfMainNest(const Trace& trace, const std::vector<Beat>& beats);

}  // namespace streamscope::loops
