#include "core/4_analysis/job/clocks.h"

#include <algorithm>
#include <map>
#include <queue>

#include <fmt/core.h>

#include "core/1_base/percentile.h"
#include "core/4_analysis/job/series.h"
#include "core/4_analysis/job/shared_gpus.h"

namespace streamscope {
namespace {

/// Hosts that keep their time are far closer than this, and two runs of a job are further apart.
constexpr Nanos kLargestCorrection = 5 * kSecond;

/// A send can end this long before its receive, where ranks take turns on a GPU.
constexpr Nanos kLongestDelivery = 20 * kMillisecond;

/// What the collectives that two ranks share say of the clock of `to`, given that of `from`.
struct ClockLink {
  std::size_t from = 0;
  std::size_t to = 0;
  ranks::Fit fit;
  bool isOfKnownGroup = false;

  [[nodiscard]] ClockLink reversed() const {
    ranks::Fit back = fit;
    back.lag = -fit.lag;
    back.possible = {-fit.possible.end, -fit.possible.start};
    return {to, from, back, isOfKnownGroup};
  }

  /// The surest comes out of a priority queue first.
  bool operator<(const ClockLink& other) const { return other.doubt() < doubt(); }
  [[nodiscard]] std::tuple<bool, bool, Nanos, std::size_t, std::size_t> doubt() const {
    constexpr std::size_t kFew = 5;
    return {!fit.isExact, fit.pairs < kFew, fit.error, from, to};
  }
};

/// Ranks with the same number seem to be on one host: by its name or, with none, by taking turns on
/// one GPU.
std::vector<std::size_t> hostsOf(std::span<const RankSummary> ranks) {
  std::vector<std::size_t> hosts = firstOnSameGpu(ranks);
  std::map<std::string_view, std::size_t> named;
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    hosts[i] = ranks[i].host.empty() ? hosts[i] : named.try_emplace(ranks[i].host, i).first->second;
  }
  return hosts;
}

/// Spreads the first rank's clock along the surest links.
class ClockSetter {
 public:
  explicit ClockSetter(std::span<RankSummary> ranks)
      : ranks_(ranks), links_(ranks.size()), isSet_(ranks.size()), hosts_(hostsOf(ranks)) {
    std::vector<Nanos> errors;
    for (const ranks::Series& series : ranks::seriesOf(ranks)) {
      const std::size_t from = series.members[0].rank;
      for (const ranks::Series::Member& member : std::span(series.members).subspan(1)) {
        const auto clocks =
            sharesHost(from, member.rank) ? ranks::Clocks::Agree : ranks::Clocks::MayDiffer;
        const ClockLink link{from, member.rank, ranks::bestFit(ranks, series, member, clocks),
                             !series.group.empty()};
        if (link.fit.isExact) {
          errors.push_back(link.fit.error);
        }
        add(link);
      }
    }
    for (std::size_t to = 1; to < ranks.size(); ++to) {
      const ranks::Fit fit =
          sharesHost(to - 1, to) ? ranks::Fit() : ranks::fitOfMessages(ranks[to - 1], ranks[to]);
      add({to - 1, to, fit});
    }
    noise_ = errors.empty() ? 0 : percentile(std::move(errors), 75);
  }

  std::string run() {
    for (std::size_t root = 0; root < ranks_.size(); ++root) {
      if (!isSet_[root]) {
        set(root, knownCorrection(root).value_or(0), 0);
      }
      while (!open_.empty()) {
        const ClockLink link = open_.top();
        open_.pop();
        if (std::string conflict = isSet_[link.to] ? "" : follow(link); !conflict.empty()) {
          return conflict;
        }
      }
    }
    return {};
  }

 private:
  void add(const ClockLink& link) {
    if (link.fit.pairs > 0) {
      links_[link.from].push_back(link);
      links_[link.to].push_back(link.reversed());
    }
  }

  [[nodiscard]] bool sharesHost(std::size_t a, std::size_t b) const {
    return ranks_[a].clock == ranks_[b].clock || hosts_[a] == hosts_[b];
  }

  /// That of a rank on the same host.
  [[nodiscard]] std::optional<Nanos> knownCorrection(std::size_t rank) const {
    if (const auto found = byClock_.find(ranks_[rank].clock); found != byClock_.end()) {
      return ranks_[found->second].correction;
    }
    const auto found = byHost_.find(hosts_[rank]);
    return found == byHost_.end() ? std::nullopt : std::optional(ranks_[found->second].correction);
  }

  std::string follow(const ClockLink& link) {
    const RankSummary& from = ranks_[link.from];
    const RankSummary& to = ranks_[link.to];
    const ranks::Fit& fit = link.fit;
    const std::optional<Nanos> known = knownCorrection(link.to);
    if (const auto same = byClock_.find(to.clock); same != byClock_.end()) {
      set(link.to, *known, ranks_[same->second].clockError);
      return {};
    }
    const Nanos estimate = from.correction + fit.lag;
    if (2 * fit.unlike > fit.pairs) {
      return fmt::format("ranks {} and {} did not run the same collectives", from.rank.value(),
                         to.rank.value());
    }
    if (std::abs(estimate) > kLargestCorrection) {
      return fmt::format("ranks {} and {} ran {} apart", from.rank.value(), to.rank.value(),
                         formatDuration(std::abs(fit.lag)));
    }
    const Nanos drift = kMillisecond + to.extent.duration() / 10'000;
    if (link.isOfKnownGroup && fit.isExact && fit.possible.duration() < -drift) {
      return fmt::format("the collectives of ranks {} and {} did not run at the same times",
                         from.rank.value(), to.rank.value());
    }
    const Nanos error = std::max(from.clockError + fit.error, noise_);
    if (known && (fit.isExact ? fit.allows(*known - from.correction)
                              : std::abs(estimate - *known) < kLongestDelivery)) {
      set(link.to, *known, ranks_[byHost_[hosts_[link.to]]].clockError);
    } else if (std::abs(estimate) <= error && (to.host.empty() || !fit.isExact)) {
      set(link.to, 0, error);  // Nothing shows that the clocks differ.
    } else {
      set(link.to, estimate / kMicrosecond * kMicrosecond, error);
    }
    return {};
  }

  void set(std::size_t rank, Nanos correction, Nanos error) {
    isSet_[rank] = true;
    ranks_[rank].correction = correction;
    ranks_[rank].clockError = std::max(ranks_[rank].clockError, error);
    byClock_.try_emplace(ranks_[rank].clock, rank);
    byHost_.try_emplace(hosts_[rank], rank);
    for (const ClockLink& link : links_[rank]) {
      open_.push(link);
    }
  }

  std::span<RankSummary> ranks_;
  std::vector<std::vector<ClockLink>> links_;  ///< By `from`.
  std::vector<bool> isSet_;
  std::vector<std::size_t> hosts_;
  std::priority_queue<ClockLink> open_;
  /// The ends of some ranks vary by this much, so those of others can be steadily off by as much.
  Nanos noise_ = 0;
  // The first rank of each that was set.
  std::map<std::size_t, std::size_t> byClock_;
  std::map<std::size_t, std::size_t> byHost_;
};

}  // namespace

std::string correctClocks(std::span<RankSummary> ranks) {
  if (std::ranges::count(ranks, ranks.front().clock, &RankSummary::clock) == std::ssize(ranks)) {
    return {};
  }
  if (std::string conflict = ClockSetter(ranks).run(); !conflict.empty()) {
    return conflict;
  }
  for (RankSummary& rank : ranks) {
    rank.shift += rank.correction;
  }
  const RankSummary& first =
      *std::ranges::min_element(ranks, {}, [](auto& rank) { return rank.span().end; });
  const RankSummary& last =
      *std::ranges::max_element(ranks, {}, [](auto& rank) { return rank.span().start; });
  if (const Nanos gap = last.span().start - first.span().end; gap > kLargestCorrection) {
    return fmt::format("rank {} began {} after rank {} had ended", last.rank.value(),
                       formatDuration(gap), first.rank.value());
  }
  return {};
}

std::string describeCorrections(std::span<const RankSummary> ranks) {
  std::vector<Rank> corrected;
  Nanos largest = 0;
  Nanos error = 0;
  for (const RankSummary& rank : ranks) {
    if (rank.correction != 0) {
      corrected.push_back(rank.rank);
      largest = std::max(largest, std::abs(rank.correction));
      error = std::max(error, rank.clockError);
    }
  }
  if (corrected.empty()) {
    return {};
  }
  return fmt::format(
      "the times of {} are corrected by {}{}, with an error of about {}, so that collectives end "
      "together",
      describeRanks(corrected), corrected.size() > 1 ? "up to " : "", formatDuration(largest),
      formatDuration(std::max(error, kMicrosecond)));
}

}  // namespace streamscope
