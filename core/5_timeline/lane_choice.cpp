#include "core/5_timeline/lane_choice.h"

#include <algorithm>

namespace streamscope {

void LaneChoice::hideEmptyLanes(const TimelineModel& model, TimeRange view) {
  empty.clear();
  if (!model.loop()) {
    return;
  }
  const TimeRange typical = model.analysis().loop->timeOf(model.loop()->typical);
  const auto isUsed = [&](const SliceRow& row) {
    return row.touches(view) || row.touches(typical);
  };
  for (std::size_t number = 0; number < model.lanes().size(); ++number) {
    const Lane& lane = model.lanes()[number];
    if (lane.kind != Lane::Kind::Overlap && !isUsed(lane.waits) &&
        std::ranges::none_of(lane.rows, isUsed, &Row::slices)) {
      empty.insert(number);
    }
  }
}

}  // namespace streamscope
