#include "core/3_trace/races/race_finder.h"

#include <algorithm>
#include <utility>

namespace streamscope::races {
namespace {

bool handsOver(Touch a, Touch b) {
  const auto sets = [](Touch touch) { return touch == Touch::Write || touch == Touch::Update; };
  return (a == Touch::Poll && sets(b)) || (b == Touch::Poll && sets(a));
}

bool overwritesUpdate(Touch a, Touch b) {
  return (a == Touch::Write && b == Touch::Update) || (a == Touch::Update && b == Touch::Write);
}

void follow(Work& work, const Work& earlier) {
  if (work.clock.moment().tick == 0) {
    work.clock = earlier.clock;  // Which shares its vector.
  } else if (!work.clock.covers(earlier.epoch)) {
    work.clock.join(earlier.clock);
  }
}

}  // namespace

std::uint32_t RaceFinder::addChain() {
  ticks_.push_back(0);
  return static_cast<std::uint32_t>(ticks_.size() - 1);
}

WorkPtr RaceFinder::add(std::uint32_t chain, std::span<const WorkPtr> predecessors,
                        const Origin& origin) {
  auto work = std::make_shared<Work>(
      Work{.origin = origin, .number = ++issued_, .epoch = {chain, ++ticks_[chain]}, .missing = 1});
  for (const WorkPtr& earlier : predecessors) {
    if (earlier && earlier->isSettled) {
      follow(*work, *earlier);
    } else if (earlier) {
      earlier->followers.push_back(work);
      ++work->missing;
    }
  }
  return work;
}

void RaceFinder::give(const WorkPtr& work, Footprint footprint) {
  work->footprint = std::move(footprint);
  release(work);
}

void RaceFinder::giveFresh(const WorkPtr& work, Footprint footprint, bool pollsHost) {
  work->pollsHost = pollsHost;
  work->footprint = std::move(footprint);
  if (std::ranges::count(work->footprint, Touch::Poll, &Access::touch) == 0) {
    release(work);
  } else {
    newPollers_.push_back(work);
  }
}

void RaceFinder::endRound() {
  for (const WorkPtr& poller : std::exchange(oldPollers_, std::exchange(newPollers_, {}))) {
    release(poller);
  }
}

void RaceFinder::release(const WorkPtr& work) {
  if (--work->missing == 0) {
    ready_.push_back(work);
  }
  for (; !ready_.empty(); ready_.pop_front()) {
    settle(ready_.front());
  }
}

void RaceFinder::settle(const WorkPtr& work) {
  // If the poller was settled first, the setter is put after it. That is the wrong way round, but
  // it says as well that the two keep their own order.
  const std::vector<const Work*> partners = partnersOf(*work);
  for (const Work* partner : partners) {
    follow(*work, *partner);
  }
  if (work->pollsHost) {
    work->clock.join(host_);
  }
  const std::shared_ptr overtaken = std::exchange(work->overtaken, {});
  work->seen = overtaken ? overtaken->seen : work->clock;
  findRaces(*work, partners);
  work->clock.advanceTo(work->epoch);
  for (const Access& access : std::exchange(work->footprint, {})) {
    shadow_.add(access, work);
    work->polls |= access.touch == Touch::Poll;
  }
  work->isSettled = true;
  if (work->epoch.chain == 0) {
    host_ = work->clock;
  }
  for (const WorkPtr& follower : std::exchange(work->followers, {})) {
    follow(*follower, *work);
    if (--follower->missing == 0) {
      ready_.push_back(follower);
    }
  }
}

/// Returns the others of the flags that it polls or sets. An atomic operation that meets a plain
/// write is in a race, whatever it reads.
std::vector<const Work*> RaceFinder::partnersOf(const Work& work) const {
  std::vector<const Work*> partners;
  std::vector<const Work*> rivals;
  const auto collect = [&](const Access& access, bool (*matters)(Touch, Touch),
                           std::vector<const Work*>& into) {
    shadow_.forEachUnordered(access, work.clock, matters,
                             [&](const Access& theirs, const Work& other) {
                               if (access.isExact && theirs.isExact) {
                                 into.push_back(&other);
                               }
                             });
  };
  for (const Access& access : work.footprint) {
    collect(access, handsOver, partners);
  }
  for (const Access& access :
       std::span(work.footprint).first(partners.empty() ? 0 : work.footprint.size())) {
    collect(access, overwritesUpdate, rivals);
  }
  std::erase_if(partners, [&](const Work* other) { return std::ranges::count(rivals, other) > 0; });
  return partners;
}

void RaceFinder::findRaces(const Work& work, std::span<const Work* const> partners) {
  std::map<std::uint64_t, std::pair<const Work*, std::vector<RaceTally::Clash>>> rivals;
  for (const Access& access : work.footprint) {
    shadow_.forEachUnordered(access, work.seen, conflict,
                             [&](const Access& theirs, const Work& other) {
                               rivals[other.number].first = &other;
                               rivals[other.number].second.emplace_back(theirs, access);
                             });
  }
  for (const auto& [number, rival] : rivals) {
    const check::Clock& itsClock = rival.first->clock;
    if (std::ranges::none_of(partners, [&](const Work* poller) {
          return poller->polls && itsClock.covers(poller->epoch);
        })) {
      tally_.add(*rival.first, work, rival.second);
    }
  }
}

}  // namespace streamscope::races
