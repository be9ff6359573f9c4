#pragma once

#include <optional>
#include <string>

#include "core/3_trace/trace.h"

namespace streamscope {

/// The stretch of a trace that a command was asked for.
struct RangeChoice {
  /// Names the typical iteration of the main loop, unless the trace has a range of that name.
  static constexpr std::string_view kIteration = "iteration";

  std::optional<Nanos> from;
  std::optional<Nanos> to;
  /// Of a range, in place of those two. If it repeats, the instance of median length is meant. The
  /// id of a finding means an iteration in which that shows.
  std::string name;

  /// Nothing for all of it. Throws `Error` if the trace has no such stretch.
  [[nodiscard]] std::optional<TimeRange> in(const Trace& trace) const;
};

}  // namespace streamscope
