#pragma once

#include <algorithm>
#include <functional>

namespace streamscope {

/// A stable sort. It takes linear time if each item is near its place, as in most lists that come
/// from a trace, and otherwise O(n log n).
template <class Less = std::ranges::less, class Key = std::identity>
void sortMostlySorted(auto& items, Less less = {}, Key key = {}) {
  constexpr std::ptrdiff_t kMovesForEachItem = 4;
  std::ptrdiff_t movesLeft = kMovesForEachItem * std::ssize(items);
  auto next = items.begin();
  for (; next != items.end() && movesLeft > 0; ++next) {
    auto place = next;
    while (place != items.begin() && less(std::invoke(key, *next), std::invoke(key, place[-1]))) {
      --place;
    }
    if (place != next) {
      movesLeft -= next - place;
      auto item = std::move(*next);
      std::move_backward(place, next, next + 1);
      *place = std::move(item);
    }
  }
  std::ranges::stable_sort(next, items.end(), less, key);
  std::ranges::inplace_merge(items, next, less, key);
}

}  // namespace streamscope
