#include "core/4_scenario/check/access_log.h"

#include <algorithm>

#include "core/4_scenario/check/overlap.h"

namespace streamscope::check {

using program::Access;
using program::Region;

void AccessLog::add(const Region& region, Access access, Actor actor, const Clock& start, Epoch end,
                    const Conflict& conflict) {
  const auto search = [&](const std::vector<Track>& tracks, Access theirs) {
    for (const Track& track : tracks) {
      if (const Entry* earlier = track.findAfter(start[track.chain], region)) {
        conflict(*earlier, theirs);
      }
    }
  };
  search(writes_, Access::Write);
  if (access == Access::Write) {
    search(reads_, Access::Read);
  }
  std::vector<Track>& tracks = access == Access::Write ? writes_ : reads_;
  auto track = std::ranges::lower_bound(tracks, end.chain, {}, &Track::chain);
  if (track == tracks.end() || track->chain != end.chain) {
    track = tracks.emplace(track, end.chain);
  }
  track->add({&region, actor.call, actor.position, end.tick});
}

void AccessLog::Track::add(const Entry& entry) {
  constexpr std::ptrdiff_t kRecent = 8;
  const Region& region = *entry.region;
  latest_ = std::max(latest_, entry.tick);
  lowest_ = std::min(lowest_, region.offset);
  highest_ = std::max(highest_, region.end());
  if (std::ssize(recent_) == 2 * kRecent) {
    forgotten_ = std::max(
        forgotten_, std::max_element(recent_.begin(), recent_.begin() + kRecent,
                                     [](const Entry& a, const Entry& b) { return a.tick < b.tick; })
                        ->tick);
    recent_.erase(recent_.begin(), recent_.begin() + kRecent);
  }
  recent_.push_back(entry);
  if (region.end() - region.offset == region.bytes()) {
    addRange(entry);
  } else {
    strided_.set(region, entry);
  }
}

void AccessLog::Track::addRange(const Entry& entry) {
  const Bytes begin = entry.region->offset;
  const Bytes end = entry.region->end();
  // The chunks of a buffer mostly come in order.
  const bool goesLast = !ranges_.empty() && ranges_.rbegin()->first < begin;
  auto next = goesLast ? ranges_.end() : ranges_.lower_bound(begin);
  if (next != ranges_.end() && next->first == begin && next->second.end == end) {
    next->second.entry = entry;
    return;
  }
  const auto keepTail = [&](const Run& run) {
    if (run.end > end) {
      ranges_.emplace(end, run);
    }
  };
  if (next != ranges_.begin() && std::prev(next)->second.end > begin) {
    Run& before = std::prev(next)->second;
    keepTail(before);
    before.end = begin;
  }
  for (; next != ranges_.end() && next->first < end; next = ranges_.erase(next)) {
    keepTail(next->second);
  }
  ranges_.emplace_hint(next, begin, Run{end, entry});
}

const AccessLog::Entry* AccessLog::Track::findAfter(std::uint32_t tick,
                                                    const Region& region) const {
  if (latest_ <= tick || region.offset >= highest_ || region.end() <= lowest_) {
    return nullptr;
  }
  const auto races = [&](const Entry& entry) {
    return entry.tick > tick && shareAByte(*entry.region, region);
  };
  if (forgotten_ <= tick) {
    const auto found = std::find_if(recent_.rbegin(), recent_.rend(), races);
    return found == recent_.rend() ? nullptr : &*found;
  }
  auto range = ranges_.upper_bound(region.offset);
  for (range = range == ranges_.begin() ? range : std::prev(range);
       range != ranges_.end() && range->first < region.end(); ++range) {
    if (races(range->second.entry)) {
      return &range->second.entry;
    }
  }
  return strided_.find(region, races);
}

}  // namespace streamscope::check
