#include "core/4_analysis/job/shared_gpus.h"

#include <map>
#include <numeric>

namespace streamscope {
namespace {

/// A kernel that is interrupted seems to run on, so some overlap is no proof of two GPUs.
bool takeTurns(std::span<const RankSummary> ranks, std::span<const std::size_t> members) {
  std::vector<TimeRange> all;
  Nanos total = 0;
  for (const std::size_t member : members) {
    const Stretches own = ranks[member].timesOf(ranks[member].compute);
    all.insert(all.end(), own.begin(), own.end());
    total += totalOf(own);
  }
  return 10 * totalOf(united(std::move(all))) >= 7 * total;
}

}  // namespace

std::vector<std::size_t> firstOnSameGpu(std::span<const RankSummary> ranks) {
  constexpr std::size_t kMostOnOneGpu = 16;
  std::map<std::pair<std::string_view, std::uint32_t>, std::vector<std::size_t>> candidates;
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    candidates[{ranks[i].host, ranks[i].gpu}].push_back(i);
  }
  std::vector<std::size_t> first(ranks.size());
  std::iota(first.begin(), first.end(), 0);
  for (const auto& [gpu, members] : candidates) {
    if (members.size() > 1 && members.size() <= kMostOnOneGpu && takeTurns(ranks, members)) {
      for (const std::size_t member : members) {
        first[member] = members.front();
      }
    }
  }
  return first;
}

}  // namespace streamscope
