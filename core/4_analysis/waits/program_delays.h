#pragma once

#include <optional>
#include <vector>

#include "core/4_analysis/waits/contention.h"

namespace streamscope {

/// The delays that only real programs meet, or that only their traces leave unrecorded. As in
/// `Contention`, each question is about a time in which no rule held the operation.
class ProgramDelays {
 public:
  /// O(n).
  ProgramDelays(const Trace& trace, Contention& contention);

  /// A GPU's SMs serve one process at a time.
  std::optional<Wait> behindOtherProcess(OpId id, TimeRange idle);

  /// For when all else has failed. `before` is what held it until the gap.
  std::optional<Wait> explain(OpId id, TimeRange gap, const Wait& before);

 private:
  [[nodiscard]] std::optional<Wait> behindUnseenWork(OpId id, TimeRange gap) const;
  std::optional<Wait> behindMigration(DeviceId device, TimeRange gap);
  std::optional<Wait> inDriver(const Op& op, TimeRange gap);
  [[nodiscard]] std::uint32_t processOf(OpId id) const;

  const Trace& trace_;
  Contention& contention_;
  /// Under Windows, and in some virtual machines, it is several times `kHandOver`.
  Nanos longestHandOver_ = 0;
  std::vector<TimeRange> loads_;    ///< Of modules, in order.
  std::vector<CallId> unseenWork_;  ///< Calls that issued a callback or a prefetch, with no record.
};

}  // namespace streamscope
