// Iterations that `ProfilerStep` or other repeated ranges mark.

#include <algorithm>
#include <cmath>
#include <map>

#include "core/1_base/text.h"
#include "core/3_trace/names.h"
#include "core/4_analysis/loop/beats.h"

namespace streamscope::loops {
namespace {

/// The ranges of one thread that have one name, but for any number in it.
struct Series {
  RangeId first;
  Cuts starts;              ///< The first beat in each.
  std::uint32_t end = 0;    ///< The beat after the last.
  std::size_t covered = 0;  ///< The number of beats in them.

  [[nodiscard]] Cuts cuts() const {
    Cuts all = starts;
    all.push_back(end);
    return all;
  }
};

std::map<std::pair<std::string, ThreadId>, Series> seriesOf(const Trace& trace,
                                                            const std::vector<Beat>& beats) {
  const auto beatAt = [&](Nanos time) {
    const auto found = std::ranges::lower_bound(
        beats, time, {}, [&](const Beat& beat) { return trace.calls[beat.call].start; });
    return static_cast<std::uint32_t>(found - beats.begin());
  };
  const std::uint32_t process = trace.threads[trace.calls[beats.front().call].thread].process;
  std::map<std::pair<std::string, ThreadId>, Series> all;
  for (const RangeId id : trace.ranges.ids()) {
    const Range range = trace.ranges[id];
    if (range.kind != RangeKind::Annotation || trace.threads[range.thread].process != process) {
      continue;
    }
    const std::uint32_t start = beatAt(range.start);
    const std::uint32_t end = beatAt(range.end);
    if (start == end) {
      continue;
    }
    Series& series = all[{withoutNumbers(trace.strings[range.name]), range.thread}];
    if (start >= series.end) {
      series.first = series.first ? series.first : id;
      series.starts.push_back(start);
      series.end = end;
      series.covered += end - start;
    }
  }
  return all;
}

/// As "train_step" and "MicroBatch" do, but neither "batch_norm" nor "substep".
bool namesAnIteration(std::string_view name) {
  return std::ranges::any_of(makeNames("step", "iter", "iteration", "batch"), [&](auto word) {
    const std::size_t at = name.size() - word.size();
    const auto isLower = [&](std::size_t i) { return name[i] >= 'a' && name[i] <= 'z'; };
    return name.size() >= word.size() && sameIgnoringCase(name.substr(at), word) &&
           (at == 0 || !isLower(at - 1) || !isLower(at));
  });
}

}  // namespace

MarkedCuts cutsByRanges(const Trace& trace, const std::vector<Beat>& beats, const Cuts& found) {
  if (beats.empty() || !beats.front().call) {
    return {};
  }
  // Libraries make ranges too, so a series must cover most of the loop, and either say that it
  // marks iterations or agree with the work.
  const std::size_t looped = found.empty() ? beats.size() : found.back() - found.front();
  const auto all = seriesOf(trace, beats);
  const Series* best = nullptr;
  std::tuple<bool, bool, bool, std::size_t> bestRank;
  for (const auto& [key, series] : all) {
    const std::size_t count = series.starts.size();
    const bool isOfProfiler = key.first == "ProfilerStep";
    const bool isNamed = namesAnIteration(key.first);
    const bool agrees =
        found.empty() || (4 * count > 3 * found.size() - 4 && 3 * count < 4 * found.size());
    const std::tuple rank(isOfProfiler, isNamed && agrees, isNamed, series.covered);
    const bool counts =
        isOfProfiler || (count >= 3 && 2 * series.covered >= looped && (isNamed || agrees));
    if (counts && (best == nullptr || rank > bestRank)) {
      best = &series;
      bestRank = rank;
    }
  }
  return best == nullptr ? MarkedCuts() : MarkedCuts{best->cuts(), best->first};
}

}  // namespace streamscope::loops
