#pragma once

#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include "core/4_scenario/program/program.h"

namespace streamscope::sim {

/// Kernels that are released together are placed in any order; two GPUs of one model have been seen
/// to differ. This chooses one, and notes where it had a choice. It chooses alike among alike
/// kernels, so that a loop adds no choices.
class PlacementOrder {
 public:
  /// All that placing a kernel can have to do with a deadlock.
  using Shape = std::tuple<std::uint32_t, std::uint32_t, std::uint32_t, int, Index<program::Flag>,
                           Index<program::Flag>>;
  /// The shapes of the kernels that have yet to be placed, sorted.
  using Rivals = std::vector<Shape>;
  using Choices = std::map<Rivals, Shape>;

  struct Kernel {
    Shape shape;
    CallPosition position;
    const program::Call* call = nullptr;  ///< The one at `position`, or a node of its graph.
  };

  explicit PlacementOrder(Choices choices) : choices_(std::move(choices)) {}

  /// Which of `kernels` is placed next: the first, if nothing else was chosen.
  std::size_t next(const std::vector<Kernel>& kernels);

  /// Each with the shape that went first, in the order in which they came up.
  std::vector<std::pair<Rivals, Shape>> openChoices;
  /// The last kernel that went before its turn.
  Kernel placedFirst;

 private:
  Choices choices_;
};

}  // namespace streamscope::sim
