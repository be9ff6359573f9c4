#pragma once

#include <cstdint>

#include "core/4_scenario/program/program.h"

namespace streamscope::sim {

/// A spin that nothing will end.
struct Hang {
  CallPosition waiter;
  Index<program::Flag> flag;
  std::uint64_t value = 0;   ///< That the flag has stopped at.
  CallPosition placedFirst;  ///< If it takes one order of placing kernels: who goes first in that.
};

}  // namespace streamscope::sim
