#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/4_analysis/loop/loop.h"
#include "core/5_timeline/details.h"

// The strip above a timeline, which has a bar for each iteration of the main loop.
namespace streamscope {

/// The iterations from `first` up to, but not including, `end`.
struct Iterations {
  std::size_t first = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t count() const { return end - first; }
  [[nodiscard]] bool overlaps(Iterations other) const {
    return first < other.end && other.first < end;
  }
  bool operator==(const Iterations&) const = default;
};

/// One iteration, or several neighbours where there is no room for a bar each.
struct IterationBar {
  Iterations iterations;
  std::size_t longest = 0;
  /// Of the longest, as a share of the strip's height. It is over 1 if the bar is cut off.
  double height = 0;
  double meanHeight = 0;
  bool isSteady = false;
};

/// At most `most` bars, or three, in order. None mixes the steady state with warm-up or exit. The
/// scale is such that one very slow iteration does not flatten the rest. O(n).
std::vector<IterationBar> iterationBars(const Loop& loop, std::size_t most);

/// Those that `view` shows. If one nearly fills it, its neighbours do not count.
Iterations iterationsIn(const Loop& loop, TimeRange view);

/// The iteration after (+1) or before (-1) the middle of `view`, if there is one.
std::optional<std::size_t> iterationBeside(const Loop& loop, TimeRange view, int direction);

/// Counted from 1: "iteration 7", or "iterations 7–12".
std::string nameOf(Iterations iterations);

Sheet describeBar(const Loop& loop, const IterationBar& bar);

}  // namespace streamscope
