#pragma once

#include <set>
#include <utility>

#include "core/4_scenario/program/program.h"

namespace streamscope::test {

/// What can happen in some order of a small scenario's calls and work, found by trying every one.
/// It states CUDA's rules afresh, and shares no code with the checker or the simulator.
struct Possibilities {
  using Pairs =
      std::set<std::pair<std::uint32_t, std::uint32_t>>;  ///< Of calls, the earlier first.

  Pairs races;
  /// The first's work has always ended before the second's starts.
  Pairs alwaysBefore;
  bool useOutsideLife = false;
  bool unrecordedWait = false;
  bool timerMissesWork = false;
  bool deadlock = false;
};

/// For what `smallScenario` makes. With `everyWait`, CUDA makes each wait that it may.
Possibilities tryEveryOrder(const Program& program, bool everyWait);

/// Byte by byte.
bool touchSameByte(const program::Region& a, const program::Region& b);

}  // namespace streamscope::test
