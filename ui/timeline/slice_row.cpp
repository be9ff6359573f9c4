#include "ui/timeline/slice_row.h"

#include <algorithm>
#include <ranges>

namespace streamscope {

void SliceRow::add(TimeRange time, std::uint32_t id) {
  starts_.add(time.start);
  busyBefore_.add(busy_ += time.duration());
  ids_.add(id);
  end_ = time.end;

  std::size_t level = 0;
  for (std::size_t block = kFanOut; size() % block == 0; block *= kFanOut, ++level) {
    const std::size_t longest = longestIn(size() - block, size());
    longest_.resize(std::max(longest_.size(), level + 1));
    longest_[level].push_back(static_cast<std::uint32_t>(longest));
  }
}

std::size_t SliceRow::firstReaching(Nanos time) const {
  std::size_t position = firstStartingIn(0, size(), time);
  while (position > 0 && this->time(position - 1).end >= time) {
    --position;
  }
  return position;
}

std::size_t SliceRow::firstStartingIn(std::size_t first, std::size_t last, Nanos time) const {
  const auto positions =
      std::views::iota(static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(last));
  const auto startAt = [this](std::uint32_t position) { return starts_[position]; };
  return first + (std::ranges::lower_bound(positions, time, {}, startAt) - positions.begin());
}

/// Gallops, since the answer is usually near.
std::size_t SliceRow::firstStartingFrom(Nanos time, std::size_t after) const {
  std::size_t stride = 1;
  for (; after + stride < size() && starts_[after + stride] < time; stride *= 2) {
    after += stride;
  }
  return firstStartingIn(after, std::min(after + stride, size()), time);
}

/// Takes the ragged ends of [first, last) at each level, and leaves the rest to the level above.
std::size_t SliceRow::longestIn(std::size_t first, std::size_t last) const {
  std::size_t best = first;
  Nanos longest = duration(first);
  for (std::size_t level = 0; first < last; ++level, first /= kFanOut, last /= kFanOut) {
    const auto consider = [&](std::size_t entry) {
      const std::size_t position = level == 0 ? entry : longest_[level - 1][entry];
      const Nanos own = duration(position);
      best = own > longest ? position : best;
      longest = std::max(longest, own);
    };
    const std::size_t indexed = level < longest_.size() ? longest_[level].size() * kFanOut : 0;
    while (first < last && first % kFanOut != 0) {
      consider(first++);
    }
    while (first < last && (last % kFanOut != 0 || last > indexed)) {
      consider(--last);
    }
  }
  return best;
}

std::vector<SliceRow::Run> SliceRow::runs(TimeRange range, Nanos grain) const {
  grain = std::max<Nanos>(grain, 1);
  std::vector<Run> result;
  std::size_t first = firstReaching(range.start);
  while (first < size() && starts_[first] <= range.end) {
    std::size_t last = first + 1;
    if (duration(first) < grain) {
      last = firstStartingFrom((starts_[first] / grain + 1) * grain, first);
      // Only the last to start within a grain can be longer than one.
      last -= duration(last - 1) >= grain ? 1 : 0;
    }
    result.push_back({.time = {starts_[first], time(last - 1).end},
                      .busy = busyBefore_[last] - busyBefore_[first],
                      .count = last - first,
                      .longest = longestIn(first, last)});
    first = last;
  }
  return result;
}

}  // namespace streamscope
