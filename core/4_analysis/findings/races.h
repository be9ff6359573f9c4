#pragma once

#include <string>
#include <vector>

#include "core/4_analysis/findings/advice.h"

namespace streamscope {

/// All the races between two lines of a checked program, whichever came first.
struct ReportedRace {
  Race example;
  std::uint64_t count = 0;
  std::string message;
  std::string fix;

  [[nodiscard]] bool isCertain() const { return example.basis == Basis::Recorded; }
  /// "Race" or "Possible race".
  [[nodiscard]] std::string_view title() const { return isCertain() ? "Race" : "Possible race"; }
};

/// The certain ones first, and then in the order in which they were found.
std::vector<ReportedRace> racesOf(const Trace& trace, Toolkit toolkit);

/// How many launches of kernels a check knew in that way.
std::uint64_t launchesWith(const Trace& trace, Coverage coverage);

/// Whether it is of a check from which nothing was hidden.
bool wasFullyChecked(const Trace& trace);

}  // namespace streamscope
