#pragma once

#include <vector>

#include "core/4_analysis/waits/waits.h"

namespace streamscope {

/// Follows each stream through its events to its next operation, and notes which of CUDA's rules
/// held it until when.
class RuleWaits {
 public:
  RuleWaits(const Trace& trace, const Dependencies& graph)
      : trace_(trace), graph_(graph), holds_(trace.streams.size()) {}

  /// For every node that is no operation, in order.
  void pass(Dependencies::NodeId id);

  /// For every operation, in that same order. Sets `waits` to those by rule, with only the ends of
  /// their times. Each is later than the last, and none is much later than its start.
  void listFor(OpId id, std::vector<Wait>& waits);

 private:
  /// Links of the cause `inferred` are not known for sure.
  void follow(Dependencies::NodeId id, CallId call, Cause inferred, std::vector<Wait>& holds) const;

  const Trace& trace_;
  const Dependencies& graph_;
  std::vector<std::vector<Wait>> holds_;  ///< By stream: since its last operation.
  StreamId graphStream_;                  ///< Where the latest graph was launched.
};

}  // namespace streamscope
