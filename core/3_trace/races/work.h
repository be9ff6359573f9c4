#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "core/2_rules/clock.h"
#include "core/3_trace/races/footprint.h"
#include "core/3_trace/records/records.h"

namespace streamscope::races {

/// What a report says of an operation.
struct Origin {
  std::uint32_t correlation = 0;  ///< Of the call that issued it.
  activity::StreamKey stream;
  std::string_view label;  ///< It lasts as long as the process.
  FrameId stack;
  FrameId nodeStack;  ///< For a node of a graph, of the call that made it, if that is known.
};

/// A moment in the order of a program: an operation, the use of an event, or a sync.
struct Work {
  Origin origin;
  std::uint64_t number = 0;  ///< In the order of issue.
  check::Epoch epoch;
  /// All that has ended when it has. Until it is settled, only what is known so far.
  check::Clock clock;
  /// All that has ended when it starts to touch memory.
  check::Clock seen;
  bool polls = false;

  // These serve only until it is settled.
  bool isSettled = false;
  bool pollsHost = false;
  std::uint32_t missing = 0;  ///< Its predecessors that are not settled, and its footprint.
  Footprint footprint;
  std::vector<std::shared_ptr<Work>> followers;
  std::shared_ptr<const Work> overtaken;  ///< The kernel that it does not wait for.
};

using WorkPtr = std::shared_ptr<Work>;

}  // namespace streamscope::races
