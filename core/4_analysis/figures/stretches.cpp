#include "core/4_analysis/figures/stretches.h"

#include <algorithm>
#include <numeric>

namespace streamscope {

Stretches united(std::vector<TimeRange> ranges) {
  if (!std::ranges::is_sorted(ranges, {}, &TimeRange::start)) {
    std::ranges::sort(ranges, {}, &TimeRange::start);
  }
  Stretches result;
  for (const TimeRange range : ranges) {
    unite(result, range);
  }
  return result;
}

Stretches without(const Stretches& kept, const Stretches& cut) {
  Stretches rest;
  auto next = cut.begin();
  for (TimeRange range : kept) {
    for (; next != cut.end() && next->start < range.end; ++next) {
      unite(rest, {range.start, next->start});
      range.start = std::max(range.start, next->end);
      if (next->end > range.end) {
        break;
      }
    }
    unite(rest, range);
  }
  return rest;
}

Nanos totalOf(const Stretches& stretches) {
  return std::transform_reduce(stretches.begin(), stretches.end(), Nanos{0}, std::plus(),
                               [](TimeRange range) { return range.duration(); });
}

Nanos timeWithin(const Stretches& stretches, TimeRange window) {
  Nanos time = 0;
  for (auto next = std::ranges::upper_bound(stretches, window.start, {}, &TimeRange::end);
       next != stretches.end() && next->start < window.end; ++next) {
    time += next->timeWithin(window);
  }
  return time;
}

}  // namespace streamscope
