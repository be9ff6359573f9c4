#pragma once

#include <cstdint>

#include "core/4_scenario/program/program.h"

namespace streamscope::sim {

/// A spin that nothing will end.
struct Hang {
  CallPosition waiter;
  Index<program::Flag> flag;
  std::uint64_t value = 0;   ///< The count at which the flag has stopped.
  CallPosition placedFirst;  ///< The kernel placed first, if only some orders of placing hang.
};

}  // namespace streamscope::sim
