#pragma once

#include <vector>

#include "core/analysis/analysis.h"

namespace streamscope::replica {

/// A kernel of at most one wave, which takes the time and the room that an operation took.
struct StandIn {
  Nanos duration = 0;  ///< Of each block.
  std::uint32_t blocks = 1;
  std::uint32_t threads = 1;
  std::uint32_t sharedMemory = 0;
};

/// One for each operation. A measured time already holds what other kernels cost it, so none may
/// cost it that again: kernels that ran side by side get grids that fit side by side, and one that
/// started as another drained is shortened to what came after that. O(n log n).
std::vector<StandIn> standInsFor(const AnalysedTrace& run);

}  // namespace streamscope::replica
