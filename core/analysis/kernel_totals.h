#pragma once

#include <cstddef>
#include <vector>

#include "core/trace/trace.h"

namespace streamscope {

/// All the operations of one name.
struct KernelTotal {
  OpId longest;  ///< Which gives the name and the kind.
  std::size_t count = 0;
  Nanos total = 0;
  Nanos least = 0;
  Nanos most = 0;
  double percent = 0;  ///< Of the time of all operations.

  [[nodiscard]] Nanos mean() const { return total / static_cast<Nanos>(count); }
};

/// Of kernels, and of the other operations too, with the largest total first. O(n).
std::vector<KernelTotal> kernelTotals(const Trace& trace);

}  // namespace streamscope
