#include "core/4_scenario/sim/placement_order.h"

#include <algorithm>

namespace streamscope::sim {

std::size_t PlacementOrder::next(const std::vector<Kernel>& kernels) {
  Rivals rivals(kernels.size());
  std::ranges::transform(kernels, rivals.begin(), &Kernel::shape);
  std::ranges::sort(rivals);
  if (rivals.front() == rivals.back()) {
    return 0;
  }
  const auto [choice, isNew] = choices_.try_emplace(std::move(rivals), kernels.front().shape);
  if (isNew) {
    openChoices.emplace_back(*choice);
  }
  const auto chosen = std::ranges::find(kernels, choice->second, &Kernel::shape);
  placedFirst = chosen == kernels.begin() ? placedFirst : *chosen;
  return chosen - kernels.begin();
}

}  // namespace streamscope::sim
