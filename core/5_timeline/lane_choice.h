#pragma once

#include <memory>
#include <set>

#include "core/5_timeline/matches.h"

namespace streamscope {

/// Which of one model's lanes and slices a picture shows.
struct LaneChoice {
  std::set<std::size_t> collapsed;         ///< Groups. A GPU's keeps its overlap strip.
  std::shared_ptr<const Matches> matches;  ///< They are highlighted.
  bool onlyMatches = false;                ///< Everything else is hidden.

  [[nodiscard]] bool filters() const { return matches && onlyMatches; }
};

}  // namespace streamscope
