#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "core/4_analysis/waits/waits.h"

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

  /// Where either lacks a channel id, as events, callbacks and most imported work do: all of
  /// `idle`, if it ends just as earlier work of another stream is released. O(log n), after O(n log
  /// n) for the first.
  std::optional<Wait> behindUnseen(OpId id, TimeRange idle);
  /// Likewise, for work that can start as long as `within` after it has left its queue: the start
  /// of `idle`, until the last such release.
  std::optional<Wait> untilRelease(OpId id, TimeRange idle, Nanos within);

  /// Whether streams are likely to share the GPU's queues: channel ids show it, or there are more
  /// streams than the eight queues that CUDA makes by default, or `noteShared` has said so.
  bool areShared(DeviceId device);
  void noteShared() { seenShared_ = true; }

 private:
  struct Head {
    Nanos left = 0;
    Dependencies::NodeId node;
  };

  [[nodiscard]] std::uint64_t channelOf(const Op& op) const;
  [[nodiscard]] StreamId streamOf(const Dependencies::Node& node) const;
  [[nodiscard]] bool continuesLaunch(OpId id) const;
  [[nodiscard]] bool canShare(StreamId a, StreamId b) const;
  [[nodiscard]] bool hasChannel(Dependencies::NodeId id) const;
  void listHeld();

  const Trace& trace_;
  const Dependencies& graph_;
  std::unordered_map<std::uint64_t, Head> byChannel_;
  Head beforeGraph_;                       ///< What was ahead of the latest launch of a graph.
  std::optional<std::vector<Head>> held_;  ///< All that a rule held in a queue, in order of time.
  std::vector<bool> shared_;               ///< By device.
  bool seenShared_ = false;
};

}  // namespace streamscope
