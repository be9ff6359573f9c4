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

/// Searches a sorted list in O(log n), and in O(1) if each answer comes soon after the last.
class SearchCursor {
 public:
  /// As `std::ranges::lower_bound`. Give it the same list each time.
  template <class Key = std::identity>
  auto lowerBound(const auto& items, const auto& value, Key key = {}) {
    constexpr std::ptrdiff_t kNear = 8;
    const auto last = items.begin() + last_;
    const bool isNear = items.end() - last > kNear && std::invoke(key, *last) < value &&
                        value <= std::invoke(key, last[kNear]);
    const auto found = std::ranges::lower_bound(
        isNear ? last : items.begin(), isNear ? last + kNear : items.end(), value, {}, key);
    last_ = found - items.begin();
    return found;
  }

 private:
  std::ptrdiff_t last_ = 0;
};

}  // namespace streamscope
