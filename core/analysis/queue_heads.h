#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "core/analysis/waits.h"

namespace streamscope {

/// Finds what was ahead of an operation in its hardware queue. A queue starts its entries in the
/// order of issue, so one that must wait holds up those of other streams behind it.
class QueueHeads {
 public:
  QueueHeads(const Trace& trace, const Dependencies& graph) : trace_(trace), graph_(graph) {}

  /// Notes when an operation left its queue. They must come in the order of issue.
  void dispatched(OpId id, Nanos time);

  /// By channel ids: the start of `idle`, for as long as the operation before it stayed. O(1).
  [[nodiscard]] std::optional<Wait> behindKnown(OpId id, TimeRange idle) const;

  /// For entries with no channel id, as events, callbacks and most imported work are: all of
  /// `idle`, if it ends just as earlier work of another stream is released. O(log n), after O(n log
  /// n) for the first.
  std::optional<Wait> behindUnseen(OpId id, TimeRange idle);

 private:
  struct Head {
    Nanos left = 0;
    Dependencies::NodeId node;
  };

  [[nodiscard]] std::uint64_t channelOf(const Op& op) const;
  [[nodiscard]] StreamId streamOf(const Dependencies::Node& node) const;
  void listUnseen();

  const Trace& trace_;
  const Dependencies& graph_;
  std::unordered_map<std::uint64_t, Head> byChannel_;
  std::optional<std::vector<Head>> unseen_;  ///< In order of time.
};

}  // namespace streamscope
