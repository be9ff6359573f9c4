#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <vector>

namespace streamscope {

/// By nearest rank, so the result is always one of the values. `values` must not be empty, and
/// `percent` is from 1 to 100.
template <class T, class Order = std::less<>>
T percentile(std::vector<T> values, std::size_t percent, Order order = {}) {
  const auto place = values.begin() + ((values.size() * percent + 99) / 100 - 1);
  std::nth_element(values.begin(), place, values.end(), order);
  return *place;
}

/// Of an even number of values, the one of the middle two that comes first in `order`.
template <class T, class Order = std::less<>>
T median(std::vector<T> values, Order order = {}) {
  return percentile(std::move(values), 50, order);
}

}  // namespace streamscope
