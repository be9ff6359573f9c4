#pragma once

#include <optional>
#include <string>

#include "core/3_trace/trace.h"

namespace streamscope {

/// The stretch of a trace that `export` was asked for.
struct RangeChoice {
  std::optional<Nanos> from;
  std::optional<Nanos> to;
  std::string name;  ///< Of a range, in place of those two.

  /// Nothing for all of it. Throws `Error` if the trace has no such stretch.
  [[nodiscard]] std::optional<TimeRange> in(const Trace& trace) const;
};

}  // namespace streamscope
