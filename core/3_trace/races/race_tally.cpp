#include "core/3_trace/races/race_tally.h"

#include <algorithm>
#include <utility>

namespace streamscope::races {
namespace {

bool isCertain(const RaceTally::Clash& clash) {
  return clash.first.isExact && clash.second.isExact;
}

RaceKind kindOf(const Work& first, const Work& second) {
  if (second.clock.covers(first.epoch)) {  // It ends after the first, but starts before.
    return RaceKind::DependentLaunch;
  }
  return first.origin.correlation == second.origin.correlation ? RaceKind::WithinGraph
                                                               : RaceKind::BetweenStreams;
}

/// Work that both reads and writes some bytes clashes twice over them, so this takes the one pair
/// of touches with the most.
void measure(std::span<const RaceTally::Clash> clashes, activity::Race& race) {
  std::map<std::pair<Touch, Touch>, Bytes> shared;
  for (const RaceTally::Clash& clash : clashes) {
    if (isCertain(clash) || race.basis == Basis::Inferred) {
      shared[{clash.first.touch, clash.second.touch}] += sharedBytes(clash.first, clash.second);
    }
  }
  const auto most =
      std::ranges::max_element(shared, {}, [](const auto& each) { return each.second; });
  std::tie(race.racers[0].touch, race.racers[1].touch) = most->first;
  race.bytes = most->second;
}

/// Within a graph, an edge is missing between two nodes. Otherwise a wait is missing at a launch.
activity::Racer racerOf(const Origin& own, const Origin& other) {
  const bool isAtNode = own.nodeStack && own.correlation == other.correlation;
  return {.correlation = own.correlation,
          .stream = own.stream,
          .stack = isAtNode ? own.nodeStack : own.stack,
          .nodeStack = isAtNode ? FrameId() : own.nodeStack};
}

}  // namespace

void RaceTally::add(const Work& one, const Work& other, std::span<const Clash> clashes) {
  const bool isInOrder = one.number < other.number;
  const Origin& first = (isInOrder ? one : other).origin;
  const Origin& second = (isInOrder ? other : one).origin;
  const std::array racers{racerOf(first, second), racerOf(second, first)};
  Entry& entry = entries_[{racers[0].stack, racers[1].stack, first.label, second.label}];
  activity::Race& race = entry.race;
  const Basis basis = std::ranges::any_of(clashes, isCertain) ? Basis::Recorded : Basis::Inferred;
  if (race.number == 0 || basis < race.basis) {
    race.number = race.number == 0 ? static_cast<std::uint32_t>(entries_.size()) : race.number;
    entry.isChanged = true;
    race.basis = basis;
    race.kind = kindOf(isInOrder ? one : other, isInOrder ? other : one);
    race.racers = racers;
    entry.labels = {first.label, second.label};
    measure(clashes, race);
    if (!isInOrder) {
      std::swap(race.racers[0].touch, race.racers[1].touch);
    }
  }
  // Which pairs meet depends on when their footprints arrive, but how many take part does not.
  const std::uint64_t before = std::ranges::max(entry.works);
  const std::array numbers{std::min(one.number, other.number), std::max(one.number, other.number)};
  for (const std::size_t side : {0U, 1U}) {
    entry.works.at(side) +=
        std::exchange(entry.latest.at(side), numbers.at(side)) == numbers.at(side) ? 0 : 1;
  }
  race.count += std::ranges::max(entry.works) - before;
}

void RaceTally::takeInto(activity::Records& records) {
  taken_ = entries_.size();
  for (auto& [key, entry] : entries_) {
    if (entry.race.count > 0 || entry.isChanged) {
      activity::Race& race = records.races.emplace_back(entry.race);
      race.racers[0].name = records.names.intern(entry.labels[0]);
      race.racers[1].name = records.names.intern(entry.labels[1]);
      entry.race.count = 0;
      entry.isChanged = false;
    }
  }
}

}  // namespace streamscope::races
