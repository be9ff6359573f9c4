#pragma once

#include <memory>
#include <set>

#include "core/5_timeline/matches.h"

namespace streamscope {

/// Which of one model's lanes and slices a picture shows.
struct LaneChoice {
  std::set<std::size_t> collapsed;         ///< Groups. A GPU's keeps its overlap strip.
  std::shared_ptr<const Matches> matches;  ///< They stand out from the rest,
  bool onlyMatches = false;                ///< or there is no rest.

  [[nodiscard]] bool filters() const { return matches && onlyMatches; }
};

}  // namespace streamscope
