#pragma once

#include <optional>
#include <vector>

#include "core/4_analysis/analysis.h"

namespace streamscope {

/// How the time of one line of the user's code changed from one run to another.
struct SiteChange {
  struct Side {
    FrameId site;
    /// In an iteration: the GPU's work for that line, and the idle time that it is to blame for.
    Nanos time = 0;
  };

  std::optional<Side> before;
  std::optional<Side> after;

  [[nodiscard]] Nanos growth() const {
    return after.value_or(Side()).time - before.value_or(Side()).time;
  }
};

/// With the largest change first. Empty unless both runs have a loop and stacks. An edit moves the
/// lines below it, so lines of one function are paired by the work that they issue, then by their
/// numbers, and then in order.
std::vector<SiteChange> compareSites(const AnalysedTrace& before, const AnalysedTrace& after);

}  // namespace streamscope
