#include "core/3_trace/races/shadow.h"

#include <algorithm>

namespace streamscope::races {

void Shadow::Track::eraseWithin(Address start, Address end) {
  for (auto other = others.lower_bound({start, 0, 0});
       other != others.end() && other->second.first.start < end;) {
    other = other->second.first.end <= end ? others.erase(other) : std::next(other);
  }
}

void Shadow::add(const Access& access, const WorkPtr& work) {
  Track& track = tracks_[{work->epoch.chain, access.touch}];
  track.latest = work->epoch.tick;
  if (access.isExact && !access.pattern) {
    track.ranges.set(access.start, access.end, work);
    track.eraseWithin(access.start, access.end);
    return;
  }
  const std::size_t hash = (access.pattern ? access.pattern->hash : 0) + (access.isExact ? 1 : 0);
  track.others.insert_or_assign({access.start, access.end, hash}, std::pair(access, work));
  track.longestOther = std::max(track.longestOther, access.end - access.start);
}

void Shadow::forEachUnordered(const Access& access, const check::Clock& clock,
                              bool (*matters)(Touch, Touch), const Visit& visit) const {
  const auto consider = [&](const Access& theirs, const Work& work) {
    if (!clock.covers(work.epoch) && overlap(access, theirs)) {
      visit(theirs, work);
    }
  };
  for (const auto& [key, track] : tracks_) {
    const Touch touch = key.second;
    if (track.latest <= clock[key.first] || !matters(access.touch, touch)) {
      continue;
    }
    track.ranges.forEachIn(access.start, access.end, [&](const auto& run) {
      consider({touch, run.start, run.end}, *run.value);
    });
    const Address first = access.start - std::min(access.start, track.longestOther);
    for (auto other = track.others.lower_bound({first, 0, 0});
         other != track.others.end() && other->second.first.start < access.end; ++other) {
      if (other->second.first.end > access.start) {
        consider(other->second.first, *other->second.second);
      }
    }
  }
}

void Shadow::forget(Address start, Address end) {
  for (auto& [key, track] : tracks_) {
    track.ranges.erase(start, end);
    track.eraseWithin(start, end);
  }
}

}  // namespace streamscope::races
