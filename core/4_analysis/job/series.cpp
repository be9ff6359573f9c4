#include "core/4_analysis/job/series.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>
#include <set>

#include "core/1_base/percentile.h"

namespace streamscope::ranks {
namespace {

using Entry = RankSummary::Entry;

/// Who is in each communicator, and at which place.
class Communicators {
 public:
  explicit Communicators(std::span<const RankSummary> ranks) : ranks_(ranks) {
    for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
      for (const RankSummary::Group& own : std::span(ranks[rank].groups).subspan(1)) {
        Known& known = known_[own.name];
        known.size = std::max<std::size_t>(known.size, own.size);
        known.members.push_back(rank);
        known.byPlace[own.place] = rank;
      }
    }
    for (auto& [name, known] : known_) {
      complete(known);
    }
  }

  [[nodiscard]] std::size_t sizeOf(const std::string& name) const {
    return std::max(known_.at(name).size, known_.at(name).members.size());
  }
  [[nodiscard]] const std::vector<std::size_t>& membersOf(const std::string& name) const {
    return known_.at(name).members;
  }
  [[nodiscard]] std::optional<std::size_t> rankAt(const std::string& name, Rank place) const {
    const std::map<Rank, std::size_t>& places = known_.at(name).byPlace;
    const auto found = places.find(place);
    return place && found != places.end() ? std::optional(found->second) : std::nullopt;
  }

 private:
  struct Known {
    std::size_t size = 0;
    std::vector<std::size_t> members;
    std::map<Rank, std::size_t> byPlace;
  };

  /// Where places are not given, they follow the order of the ranks.
  void complete(Known& known) const {
    const bool isWorld = known.size == std::max<std::size_t>(ranks_[0].worldSize, ranks_.size());
    if (isWorld) {
      known.members.resize(ranks_.size());
      std::iota(known.members.begin(), known.members.end(), 0);
    }
    if (known.byPlace.contains(Rank()) && (isWorld || known.members.size() >= known.size)) {
      for (std::size_t place = 0; place < known.members.size(); ++place) {
        const std::size_t rank = known.members[place];
        known.byPlace.try_emplace(isWorld ? ranks_[rank].rank : Rank(place), rank);
      }
    }
  }

  std::span<const RankSummary> ranks_;
  std::map<std::string, Known> known_;
};

class SeriesSorter {
 public:
  explicit SeriesSorter(std::span<const RankSummary> ranks) : ranks_(ranks), groups_(ranks) {}

  std::vector<Series> run() {
    for (std::size_t rank = 0; rank < ranks_.size(); ++rank) {
      std::map<std::tuple<std::uint32_t, CollectiveKind, Rank>, std::vector<std::uint32_t>> lists;
      for (std::uint32_t i = 0; i < ranks_[rank].entries.size(); ++i) {
        const Entry entry = ranks_[rank].entries[i];
        const bool goesByKind = entry.group == 0 || isPointToPoint(entry.kind);
        lists[{entry.group, goesByKind ? entry.kind : CollectiveKind::None, entry.peer}].push_back(
            i);
      }
      for (auto& [key, entries] : lists) {
        const auto& [group, kind, peer] = key;
        add(rank, ranks_[rank].groups[group].name, kind, peer, std::move(entries));
      }
    }
    std::vector<Series> all;
    for (auto& [key, series] : series_) {
      std::ranges::stable_sort(series.members, std::greater(),
                               [](const Series::Member& member) { return member.entries.size(); });
      all.push_back(std::move(series));
    }
    return all;
  }

 private:
  /// The group, the kind, and for messages their sender and their receiver.
  using Key = std::tuple<std::string, CollectiveKind, std::size_t, std::size_t>;

  void add(std::size_t rank, const std::string& group, CollectiveKind kind, Rank place,
           std::vector<std::uint32_t> entries) {
    Key key(group, kind, 0, 0);
    std::vector<std::size_t> pair;
    if (isPointToPoint(kind)) {
      const auto peer = group.empty() ? std::nullopt : groups_.rankAt(group, place);
      if (!peer || *peer == rank) {
        return;
      }
      const bool sends = kind == CollectiveKind::Send;
      key = {group, CollectiveKind::Send, sends ? rank : *peer, sends ? *peer : rank};
      pair = {std::min(rank, *peer), std::max(rank, *peer)};
    }
    Series& series = series_[key];
    if (series.members.empty()) {
      start(series, group, pair);
    }
    std::ranges::lower_bound(series.members, rank, {}, &Series::Member::rank)->entries =
        std::move(entries);
  }

  void start(Series& series, const std::string& group, std::vector<std::size_t> members) const {
    series.group = group;
    series.groupSize = members.size();
    if (members.empty() && group.empty()) {
      members.resize(ranks_.size());
      std::iota(members.begin(), members.end(), 0);
    } else if (members.empty()) {
      members = groups_.membersOf(group);
      series.groupSize = groups_.sizeOf(group);
    }
    for (const std::size_t rank : members) {
      series.members.push_back({rank});
    }
  }

  std::span<const RankSummary> ranks_;
  Communicators groups_;
  std::map<Key, Series> series_;
};

bool areAlike(const Entry& a, const Entry& b) {
  const bool hasOneSize =
      a.kind == CollectiveKind::AllReduce || a.kind == CollectiveKind::Broadcast;
  return isPointToPoint(a.kind) ||
         (a.kind == b.kind && (!hasOneSize || a.bytes == b.bytes || a.bytes == 0 || b.bytes == 0));
}

class Fitter {
 public:
  Fitter(std::span<const RankSummary> ranks, const Series::Member& longest,
         const Series::Member& member)
      : theirs_(ranks[longest.rank]),
        ours_(ranks[member.rank]),
        longest_(longest),
        member_(member) {}

  /// Where the member's entries would begin if the clocks agreed.
  [[nodiscard]] std::ptrdiff_t firstByTime() const {
    const std::ptrdiff_t middle = std::ssize(member_.entries) / 2;
    const auto next = std::ranges::lower_bound(
        longest_.entries, ours_.timeOfEntry(member_.entries[middle]).end, {},
        [&](std::uint32_t entry) { return theirs_.timeOfEntry(entry).end; });
    return next - longest_.entries.begin() - middle;
  }

  [[nodiscard]] Fit at(std::ptrdiff_t first) const {
    constexpr std::ptrdiff_t kSamples = 251;
    const std::ptrdiff_t from = std::max<std::ptrdiff_t>(-first, 0);
    const std::ptrdiff_t to =
        std::min(std::ssize(member_.entries), std::ssize(longest_.entries) - first);
    const std::ptrdiff_t count = 2 * (to - from) < std::ssize(member_.entries) ? 0 : to - from;
    Fit fit{.first = first};
    std::array<std::vector<std::pair<TimeRange, TimeRange>>, 2> times;  // Inexact, and exact.
    for (std::ptrdiff_t sample = 0; sample < std::min(count, kSamples); ++sample) {
      const std::ptrdiff_t i = from + sample * count / std::min(count, kSamples);
      const Entry theirs = theirs_.entries[longest_.entries[i + first]];
      const Entry ours = ours_.entries[member_.entries[i]];
      ++fit.pairs;
      fit.unlike += areAlike(theirs, ours) ? 0 : 1;
      const bool ended = theirs.ending == Ending::Ended && ours.ending == Ending::Ended;
      times.at(holdsAllRanks(ours.kind) && ended ? 1 : 0)
          .emplace_back(theirs_.timeOf(theirs), ours_.timeOf(ours));
    }
    fit.isExact = !times[1].empty();
    if (fit.pairs > 0) {
      measure(times.at(fit.isExact ? 1 : 0), fit);
    }
    return fit;
  }

 private:
  static void measure(std::span<const std::pair<TimeRange, TimeRange>> times, Fit& fit) {
    std::vector<Nanos> lags;
    std::vector<Nanos> least;
    std::vector<Nanos> most;
    for (const auto& [theirs, ours] : times) {
      lags.push_back(theirs.end - ours.end);
      least.push_back(theirs.start - ours.end);
      most.push_back(theirs.end - ours.start);
    }
    fit.lag = median(lags);
    fit.error = (percentile(lags, 90) - percentile(lags, 90, std::greater())) / 2;
    fit.possible = {percentile(least, 90), percentile(most, 90, std::greater())};
  }

  const RankSummary& theirs_;
  const RankSummary& ours_;
  const Series::Member& longest_;
  const Series::Member& member_;
};

std::vector<Nanos> endsOfMessagesToAnyone(const RankSummary& rank) {
  std::vector<Nanos> ends;
  for (const Entry entry : rank.entries) {
    if (isPointToPoint(entry.kind) && (entry.group == 0 || !entry.peer)) {
      ends.push_back(rank.timeOf(entry).end);
    }
  }
  std::ranges::sort(ends);
  return ends;
}

/// For a sample of `ours`, with `lag` added: how much later one of `theirs` is, if any is near.
std::vector<Nanos> missesAt(Nanos lag, std::span<const Nanos> theirs, std::span<const Nanos> ours) {
  constexpr std::size_t kSamples = 1021;
  constexpr Nanos kNear = 50 * kMicrosecond;
  std::vector<Nanos> misses;
  const std::size_t count = std::min(ours.size(), kSamples);
  for (std::size_t i = 0; i < count; ++i) {
    const Nanos end = ours[i * ours.size() / count] + lag;
    if (const auto near = std::ranges::lower_bound(theirs, end - kNear);
        near != theirs.end() && *near <= end + kNear) {
      misses.push_back(*near - end);
    }
  }
  return misses;
}

/// Keeps the fits that are wanted, unless none is.
void prefer(std::vector<Fit>& fits, const auto& isWanted) {
  if (std::ranges::any_of(fits, isWanted)) {
    std::erase_if(fits, std::not_fn(isWanted));
  }
}

}  // namespace

std::vector<Series> seriesOf(std::span<const RankSummary> ranks) {
  return ranks.empty() ? std::vector<Series>() : SeriesSorter(ranks).run();
}

Fit fitOfMessages(const RankSummary& first, const RankSummary& second) {
  constexpr std::size_t kMostTried = 24;
  const std::vector<Nanos> theirs = endsOfMessagesToAnyone(first);
  const std::vector<Nanos> ours = endsOfMessagesToAnyone(second);
  std::vector<Nanos> lags{0};
  for (const Nanos their : std::views::take(theirs, kMostTried)) {
    for (const Nanos our : std::views::take(ours, kMostTried / 3)) {
      lags.push_back(their - our);
    }
  }
  // With a lag that is wrong by whole iterations, those at the ends find no partner.
  std::vector<std::pair<std::size_t, Nanos>> scores(lags.size());
  std::ranges::transform(lags, scores.begin(), [&](Nanos each) {
    return std::pair(missesAt(each, theirs, ours).size(), -std::abs(each));
  });
  const Nanos lag = lags[std::ranges::max_element(scores) - scores.begin()];
  const std::vector<Nanos> misses = missesAt(lag, theirs, ours);
  // A stage of a pipeline has half of its messages with each neighbour.
  if (misses.size() < std::max<std::size_t>(missesAt(0, ours, ours).size() / 3, kMostTried / 3)) {
    return {};
  }
  return {.pairs = misses.size(),
          .lag = lag + median(misses),
          .error = (percentile(misses, 90) - percentile(misses, 90, std::greater())) / 2};
}

Fit bestFit(std::span<const RankSummary> ranks, const Series& series, const Series::Member& member,
            Clocks clocks) {
  constexpr std::ptrdiff_t kMostTried = 32;
  constexpr Nanos kJitter = 100 * kMicrosecond;
  if (member.entries.empty()) {
    return {};
  }
  const Fitter fitter(ranks, series.members[0], member);
  const std::ptrdiff_t spare = std::ssize(series.members[0].entries) - std::ssize(member.entries);
  const Fit inStep = fitter.at(0);
  const bool isPlain = !inStep.isExact || (inStep.unlike == 0 && inStep.allows(0));
  if (spare == 0 && isPlain) {
    return inStep;
  }

  const std::ptrdiff_t byTime = fitter.firstByTime();
  std::set<std::ptrdiff_t> firsts{-2, -1, spare, spare + 1, spare + 2, byTime - 1, byTime};
  for (std::ptrdiff_t first = 0; first <= std::min(spare, kMostTried); ++first) {
    firsts.insert(first);
  }
  std::vector<Fit> fits;
  std::ranges::transform(firsts, std::back_inserter(fits),
                         [&](auto first) { return fitter.at(first); });
  prefer(fits, [](const Fit& fit) { return fit.pairs > 0; });
  prefer(fits, [](const Fit& fit) { return 10 * fit.unlike <= fit.pairs; });
  prefer(fits, [&](const Fit& fit) { return clocks == Clocks::Agree && fit.allows(0); });
  // Iterations differ in length, so only the right pairs keep the same distance.
  prefer(fits, [least = std::ranges::min(fits, {}, &Fit::error).error](const Fit& fit) {
    return fit.error <= 2 * least + kJitter;
  });
  // What is left differs by whole iterations. Profilers usually start on all ranks at one step.
  prefer(fits, [&](const Fit& fit) { return spare == 0 && fit.first == 0; });
  prefer(fits, [](const Fit& fit) { return std::abs(fit.lag) <= fit.error + kMillisecond; });
  prefer(fits, [&](const Fit& fit) { return clocks == Clocks::MayDiffer && fit.first == 0; });
  return std::ranges::min(fits, {}, [](const Fit& fit) { return std::abs(fit.lag); });
}

}  // namespace streamscope::ranks
