#include "bench/accuracy/score.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/1_base/error.h"
#include "core/1_base/percentile.h"
#include "core/4_analysis/figures/summary.h"
#include "core/4_scenario/expand/expand.h"
#include "core/4_scenario/sim/simulate.h"

namespace streamscope::accuracy {
namespace {

/// In the order of the program, whichever thread came first.
std::vector<TimeRange> timesOf(const Trace& trace) {
  std::map<std::pair<CallPosition, std::uint32_t>, TimeRange> byPlace;
  for (const OpId id : trace.ops.ids()) {
    const Op op = trace.ops[id];
    byPlace[{trace.calls[op.call].position, op.graphNode}] = {op.start, op.end};
  }
  std::vector<TimeRange> times;
  times.reserve(byPlace.size());
  for (const auto& entry : byPlace) {
    times.push_back(entry.second);
  }
  return times;
}

bool overlap(TimeRange a, TimeRange b) {
  return a.start < b.end && b.start < a.end;
}

double share(auto part, auto whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace

double Score::error() const {
  return share(simulated - measured, measured);
}

Score score(const Trace& recording, const Profile& profile) {
  const Trace prediction = simulate(expand(recording.info.scenario), profile).trace;
  const Spread runs = spreadOf(recording.info.runWallTimes);
  Score result{.name = recording.info.scenario.name,
               .measured = extentOf(recording).duration(),
               .simulated = extentOf(prediction).duration(),
               .spread = share(runs.most - runs.least, runs.median)};
  const std::vector<TimeRange> real = timesOf(recording);
  const std::vector<TimeRange> predicted = timesOf(prediction);
  if (real.size() != predicted.size()) {
    throw Error(Fault::Machine,
                result.name + ": the recording and the simulation have different operations");
  }
  for (std::size_t a = 0; a < real.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      const bool really = overlap(real[a], real[b]);
      const bool supposedly = overlap(predicted[a], predicted[b]);
      ++result.pairs;
      result.pairsAgreed += really == supposedly ? 1 : 0;
      result.overlapping += really || supposedly ? 1 : 0;
    }
  }
  return result;
}

Figures figuresOf(std::span<const Score> scores) {
  std::vector<double> errors;
  std::vector<double> spreads;
  double agreement = 0;
  double onOverlaps = 0;
  std::size_t withOverlaps = 0;
  for (const Score& each : scores) {
    errors.push_back(std::abs(each.error()));
    spreads.push_back(each.spread);
    agreement += each.pairs == 0 ? 1 : share(each.pairsAgreed, each.pairs);
    if (each.overlapping > 0) {
      onOverlaps += 1 - share(each.pairs - each.pairsAgreed, each.overlapping);
      ++withOverlaps;
    }
  }
  return {scores.size(),
          percentile(errors, 50),
          percentile(errors, 95),
          percentile(spreads, 50),
          percentile(spreads, 95),
          share(agreement, scores.size()),
          withOverlaps == 0 ? 1 : share(onOverlaps, withOverlaps)};
}

}  // namespace streamscope::accuracy
