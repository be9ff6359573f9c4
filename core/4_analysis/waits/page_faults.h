#pragma once

#include <optional>
#include <vector>

#include "core/4_analysis/waits/contention.h"

namespace streamscope {

/// The times in which the driver served each GPU's page faults, and whom they held.
class PageFaults {
 public:
  explicit PageFaults(const Trace& trace);

  /// The kernels' stalls after their start, in the order of the kernels and then of time. A fault's
  /// record names no kernel, so a run of faults is put down to the kernel that started as it began,
  /// or was alone then, and what that leaves to the kernel that ended with it.
  std::vector<Wait> stalls(Contention& contention) const;

  /// All of `gap`, if faults were being served throughout: they hold up other kernels' starts too.
  [[nodiscard]] std::optional<Wait> during(DeviceId device, TimeRange gap) const;

 private:
  const Trace& trace_;
  std::vector<std::vector<TimeRange>> runs_;  ///< By device, in order.
};

}  // namespace streamscope
