#include "core/7_session/web/detail.h"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "core/5_timeline/flaws.h"
#include "core/5_timeline/lookup.h"

namespace streamscope::web {
namespace {

Nanos middleOf(TimeRange time) {
  return std::midpoint(time.start, time.end);
}

/// The longest range around `centre` that has at most `most` things in it.
TimeRange rangeAround(const TimelineModel& model, Nanos centre, std::size_t most) {
  const TimeRange extent = model.extent();
  const auto within = [&](Nanos reach) {
    return TimeRange{std::max(centre - reach, extent.start), std::min(centre + reach, extent.end)};
  };
  Nanos fits = 0;
  for (Nanos tooFar = extent.duration() + 1; tooFar - fits > 1;) {
    const Nanos reach = std::midpoint(fits, tooFar);
    (countIn(model, within(reach)) <= most ? fits : tooFar) = reach;
  }
  return within(fits);
}

/// The moments that a reader is led to, the most important first.
std::vector<Nanos> centresOf(const TimelineModel& model) {
  std::vector<Nanos> centres;
  if (model.loop()) {
    const Loop& loop = *model.analysis().loop;
    // The first iteration is nearly always the longest, and of little interest.
    const std::size_t longest =
        std::ranges::max(std::views::iota(std::min<std::size_t>(loop.size() - 1, 1), loop.size()),
                         {}, [&](std::size_t each) { return loop.timeOf(each).duration(); });
    for (const std::size_t iteration : {model.loop()->typical, loop.slowest(), longest}) {
      centres.push_back(middleOf(loop.timeOf(iteration)));
    }
  }
  for (const Finding& finding : model.analysis().findings) {
    const Case shown = caseToShow(model, finding, std::nullopt);
    const std::optional<Item> item = itemOf(model, finding, shown);
    centres.push_back(middleOf(item ? model.timeOf(*item) : shown.time));
  }
  for (const Flaw& flaw : flawsOf(model)) {
    for (const Item& item : flaw.items) {
      centres.push_back(middleOf(model.timeOf(item)));
    }
  }
  if (centres.empty()) {
    centres.push_back(model.extent().start);
  }
  return centres;
}

std::vector<TimeRange> joined(std::vector<TimeRange> ranges) {
  std::ranges::sort(ranges, {}, &TimeRange::start);
  std::vector<TimeRange> apart;
  for (const TimeRange range : ranges) {
    if (apart.empty() || !apart.back().touches(range)) {
      apart.push_back(range);
    }
    apart.back().end = std::max(apart.back().end, range.end);
  }
  return apart;
}

}  // namespace

bool Detail::touches(TimeRange time) const {
  const auto next = std::ranges::lower_bound(ranges, time.start, {}, &TimeRange::end);
  return isWhole() || (next != ranges.end() && next->touches(time));
}

std::size_t countIn(const TimelineModel& model, TimeRange range) {
  const auto inRow = [&](const SliceRow& row) {
    const std::size_t after = row.firstReaching(range.end + 1);
    const bool isUnderWay = after < row.size() && row.time(after).start <= range.end;
    return after - row.firstReaching(range.start) + (isUnderWay ? 1 : 0);
  };
  const auto passed = [&](MarkId id) { return model.timeOf(id).end; };
  std::size_t count = 0;
  for (const Lane& lane : model.lanes()) {
    for (const Row& row : lane.rows) {
      count += inRow(row.slices);
    }
    count += inRow(lane.waits) + (std::ranges::upper_bound(lane.marks, range.end, {}, passed) -
                                  std::ranges::lower_bound(lane.marks, range.start, {}, passed));
  }
  return count;
}

Detail detailOf(const TimelineModel& model, std::size_t most) {
  const TimeRange extent = model.extent();
  if (countIn(model, extent) <= most) {
    return {{extent}};
  }
  const std::vector<Nanos> centres = centresOf(model);
  const std::size_t forEach = std::min(most * 3 / 8 / centres.size(), most / 32);
  std::vector<TimeRange> ranges{
      rangeAround(model, centres.front(), most * 7 / 8 - forEach * (centres.size() - 1))};
  for (const Nanos centre : std::span(centres).subspan(1)) {
    ranges.push_back(rangeAround(model, centre, forEach));
  }
  std::size_t rows = 0;
  for (const Lane& lane : model.lanes()) {
    rows += lane.hasSlices() ? lane.rows.size() + 1 : 0;
  }
  const auto grainsInARow = static_cast<Nanos>(most / 8 / std::max<std::size_t>(rows, 1) + 1);
  return {joined(std::move(ranges)), extent.duration() / grainsInARow + 1};
}

}  // namespace streamscope::web
