#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "core/3_trace/trace.h"

namespace streamscope {

/// Of operations and uses of events, so that the text stays within a scenario's limits.
inline constexpr std::size_t kMostReplicated = 20'000;

struct Replica {
  std::string text;
  std::vector<std::string> warnings;  ///< Where it is unlike the trace. Its `about` has them too.
};

/// A scenario that does again what a trace did, or the part of it that touches `range`.
/// docs/programs.md says what it keeps. Throws `Error` if there is nothing in it, or too much.
Replica replicate(const Trace& trace, std::optional<TimeRange> range = {});

}  // namespace streamscope
