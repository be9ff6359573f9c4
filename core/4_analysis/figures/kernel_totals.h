#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/3_trace/trace.h"

namespace streamscope {

/// All the operations of one name.
struct KernelTotal {
  OpId longest;  ///< Which gives the name and the kind.
  std::size_t count = 0;
  Nanos total = 0;
  Nanos least = 0;
  Nanos most = 0;
  double percent = 0;        ///< Of the time of all operations.
  std::string distinctName;  ///< Only if other kernels have its short name.

  /// Brief, and unlike that of any other total.
  [[nodiscard]] std::string_view nameIn(const Trace& trace) const;
  [[nodiscard]] Nanos mean() const { return total / static_cast<Nanos>(count); }
};

/// Of kernels, and of the other operations too, with the largest total first. With a range, only of
/// those that ran in it, each counted whole. O(n).
std::vector<KernelTotal> kernelTotals(const Trace& trace, std::optional<TimeRange> range = {});

}  // namespace streamscope
