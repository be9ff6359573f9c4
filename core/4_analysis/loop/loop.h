#pragma once

#include <optional>
#include <vector>

#include "core/3_trace/trace.h"

namespace streamscope {

/// The main loop of a program. An iteration lasts from when the one before it was complete until
/// all its own calls and work have ended. So it includes the time in which the GPU waited for it,
/// and does not depend on how far ahead the host runs.
struct Loop {
  /// Where an iteration begins.
  struct Cut {
    Nanos time = 0;
    std::uint32_t calls = 0;  ///< How many come before it.
    std::uint32_t ops = 0;
  };

  /// One for each iteration, those of the warm-up included, and one for the end of the last.
  std::vector<Cut> cuts;
  /// The steady state is the iterations from `first` up to, but not including, `end`.
  std::size_t first = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t size() const { return cuts.size() - 1; }
  [[nodiscard]] TimeRange timeOf(std::size_t iteration) const {
    return {cuts[iteration].time, cuts[iteration + 1].time};
  }
  /// The iteration that is under way at `time`, or the nearest one.
  [[nodiscard]] std::size_t iterationAt(Nanos time) const;

  // Of the steady state.
  [[nodiscard]] std::size_t count() const { return end - first; }
  [[nodiscard]] TimeRange steady() const { return {cuts[first].time, cuts[end].time}; }
  [[nodiscard]] Nanos perIteration(Nanos total) const {
    return total / static_cast<Nanos>(count());
  }
  [[nodiscard]] Nanos mean() const { return perIteration(steady().duration()); }
  /// The iteration of median length.
  [[nodiscard]] std::size_t typical() const;
  [[nodiscard]] std::size_t slowest() const;
};

/// Nothing for a scenario, or for a program whose work does not repeat. Of several processes, it
/// looks at the one with the most work. docs/loops.md gives the reasoning. O(n log n).
std::optional<Loop> findLoop(const Trace& trace);

/// Whether the loop that would be found in an excerpt lies within the iterations of the main loop.
bool showsOnlyAnInnerLoop(const Trace& excerpt, const Trace& whole);

}  // namespace streamscope
