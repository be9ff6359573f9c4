#include "core/4_analysis/typical_case.h"

#include <algorithm>

namespace streamscope {
namespace {

struct Showing {
  std::size_t iteration = 0;
  Nanos total = 0;
  /// The first sync, or the longest pause.
  Case anchor;
};

/// Half of the finding's time is in iterations that have less of it, and half in those with more.
Showing typicalShowing(const Loop& loop, const Finding& finding) {
  std::vector<Showing> showings(loop.size());
  for (const Case each : finding.cases) {
    const std::size_t iteration = loop.iterationAt(each.time.end - 1);
    Showing& showing = showings[iteration];
    const bool isFirstSync = finding.kind != FindingKind::HostBound && showing.total == 0;
    const bool isLongestPause = finding.kind == FindingKind::HostBound &&
                                each.time.duration() > showing.anchor.time.duration();
    showing = {iteration, showing.total + std::max<Nanos>(each.time.duration(), 1),
               isFirstSync || isLongestPause ? each : showing.anchor};
  }
  std::ranges::stable_sort(showings, {}, &Showing::total);
  Nanos below = 0;
  const auto middle = std::ranges::find_if(
      showings, [&](const Showing& each) { return 2 * (below += each.total) > finding.total; });
  return middle == showings.end() ? showings.back() : *middle;
}

/// When the host began to issue an iteration's work or, if it was ahead, when the GPU was free.
Nanos beginningOf(const Trace& trace, const Loop::Cut& cut) {
  const CallId call = cut.ops < trace.ops.size() ? trace.ops[OpId(cut.ops)].call : CallId();
  return std::max(cut.time + 1, call ? trace.calls[call].start : 0);
}

Nanos lastEndBy(const Trace& trace, Nanos time) {
  Nanos last = 0;
  for (const Op op : trace.ops) {
    last = op.end <= time && op.kind != OpKind::Callback ? std::max(last, op.end) : last;
  }
  return last;
}

Nanos startOfKernelsFrom(const Trace& trace, const Loop::Cut& cut) {
  for (const OpId id : Indices<Op>(cut.ops, trace.ops.size())) {
    if (trace.ops[id].kind == OpKind::Kernel) {
      return trace.ops[id].start;
    }
  }
  return cut.time;
}

}  // namespace

std::optional<TimeRange> typicalRangeOf(const AnalysedTrace& run, const Finding& finding) {
  constexpr std::size_t kEnough = 50;
  if (finding.phase != Phase::Steady || !run.analysis.loop) {
    return std::nullopt;
  }
  const Loop& loop = *run.analysis.loop;
  const Showing showing = typicalShowing(loop, finding);
  std::size_t first = showing.iteration;
  std::size_t end = first + 1;
  const auto span = [&] { return TimeRange{loop.cuts[first].time, loop.cuts[end].time}; };
  const auto isTooLittle = [&] {
    const std::size_t cases = finding.cases.size() * (end - first) / loop.count();
    return finding.kind == FindingKind::LaunchBound
               ? cases < kEnough
               : loop.cuts[end].ops - loop.cuts[first].ops < kEnough &&
                     span().duration() < kMillisecond;
  };
  while (end - first < loop.count() && isTooLittle()) {
    end < loop.size() ? ++end : --first;
  }
  // An upload can overlap only the kernels before it, which are those of the previous iteration.
  if (finding.kind == FindingKind::SingleStream && first > 0) {
    return TimeRange{startOfKernelsFrom(run.trace, loop.cuts[first - 1]),
                     startOfKernelsFrom(run.trace, loop.cuts[end - 1]) - 1};
  }
  if (finding.calls.empty() || !showing.anchor.call || end - first > 1) {
    return TimeRange{beginningOf(run.trace, loop.cuts[first]),
                     beginningOf(run.trace, loop.cuts[end])};
  }
  const Nanos start = finding.kind == FindingKind::HostBound
                          ? lastEndBy(run.trace, showing.anchor.time.start)
                          : run.trace.calls[showing.anchor.call].start;
  return TimeRange{start, std::max(start + span().duration(), span().end)};
}

}  // namespace streamscope
