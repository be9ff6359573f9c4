#include "core/3_trace/races/shadow.h"

#include <algorithm>
#include <utility>

namespace streamscope::races {
namespace {

/// Of one track. That is about 20 MB.
constexpr std::size_t kMostStripes = 1 << 19;

/// With what its entry takes.
std::size_t stripesOf(const Access& access) {
  return 16 + (access.pattern ? access.pattern->stripes.size() : 0);
}

}  // namespace

void Shadow::Track::dropOldestOthers() {
  std::map<std::uint32_t, std::size_t, std::greater<>> stripesByTick;
  for (const auto& [key, other] : others) {
    stripesByTick[other.second->epoch.tick] += stripesOf(other.first);
  }
  std::size_t kept = 0;
  const auto newestDropped = std::ranges::find_if(stripesByTick, [&](const auto& each) {
    return std::exchange(kept, kept + each.second) > kMostStripes;
  });
  if (newestDropped != stripesByTick.end()) {
    std::erase_if(others, [&](const auto& each) {
      return each.second.second->epoch.tick <= newestDropped->first;
    });
  }
  stripesAdded = 0;
}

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
  track.stripesAdded += stripesOf(access);
  if (track.stripesAdded > kMostStripes) {
    track.dropOldestOthers();
  }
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
