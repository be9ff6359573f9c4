#include "core/4_analysis/loop/loop.h"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "core/1_base/percentile.h"
#include "core/3_trace/order/call_facts.h"
#include "core/4_analysis/loop/beats.h"

namespace streamscope {
namespace {

using loops::Beat;

/// When the first iteration's work could begin: at its first call, unless earlier work held it.
Nanos startOfLoop(const Trace& trace, std::span<const Beat> earlier, const Beat& first) {
  const OpId op(first.ops);
  const bool hasWork = first.ops < trace.ops.size() && trace.ops[op].call == first.call;
  const Nanos started = hasWork ? trace.ops[op].start : first.end;
  const Nanos issued = first.call ? trace.calls[first.call].start : started;
  const Nanos free = first.ops > 0 ? trace.ops[OpId(first.ops - 1)].end : 0;
  return std::min(started, std::max({issued, free, earlier.empty() ? 0 : earlier.back().end}));
}

std::vector<Loop::Cut> timed(const Trace& trace, std::span<const Beat> beats,
                             const loops::Cuts& cuts) {
  const Beat& first = beats[cuts.front()];
  std::vector<Loop::Cut> all{{startOfLoop(trace, beats.first(cuts.front()), first),
                              first.call ? first.call.value() : 0, first.ops}};
  for (std::size_t i = 1; i < cuts.size(); ++i) {
    Nanos end = all.back().time;
    for (const Beat& beat : beats.subspan(cuts[i - 1], cuts[i] - cuts[i - 1])) {
      end = std::max(end, beat.end);
    }
    const CallId last = beats[cuts[i] - 1].call;
    all.push_back({end, last ? last.value() + 1 : 0,
                   cuts[i] < beats.size() ? beats[cuts[i]].ops
                                          : static_cast<std::uint32_t>(trace.ops.size())});
  }
  return all;
}

/// A few like kernels in a row are no loop.
bool isBeyondChance(const Loop& loop) {
  constexpr std::size_t kMany = 8;
  const std::size_t ops = loop.cuts[loop.end].ops - loop.cuts[loop.first].ops;
  return loop.count() >= kMany || (loop.count() >= 3 && ops >= kMany * loop.count());
}

std::vector<loops::Iteration> iterationsOf(const Trace& trace, const Loop& loop) {
  std::vector<loops::Iteration> iterations(loop.size());
  CalledFunctions functions(trace);
  for (std::size_t i = 0; i < loop.size(); ++i) {
    iterations[i].length = loop.timeOf(i).duration();
    const std::uint32_t first = loop.cuts[i].calls;
    const std::uint32_t end = loop.cuts[i + 1].calls;
    for (const CallId id : Indices<Call>(first, end)) {
      // What comes between two iterations can be counted with either.
      const std::size_t next = i + (id.value() > std::midpoint(first, end) ? 1 : 0);
      if (next < loop.size() && functions[id].waitsFor == WaitsFor::Device) {
        iterations[next].followsDeviceSync = true;
      }
    }
  }
  for (const Overhead overhead : trace.overheads) {
    const auto next =
        std::ranges::upper_bound(loop.cuts, overhead.call.value(), {}, &Loop::Cut::calls);
    if (overhead.kind == OverheadKind::ModuleLoad && next != loop.cuts.begin() &&
        next != loop.cuts.end()) {
      iterations[next - loop.cuts.begin() - 1].loadsCode = true;
    }
  }
  return iterations;
}

}  // namespace

std::size_t Loop::iterationAt(Nanos time) const {
  const auto next =
      std::ranges::upper_bound(cuts.begin() + 1, cuts.end() - 1, time, {}, &Cut::time);
  return next - cuts.begin() - 1;
}

std::size_t Loop::typical() const {
  std::vector<std::size_t> iterations(count());
  std::iota(iterations.begin(), iterations.end(), first);
  return median(std::move(iterations), [this](std::size_t a, std::size_t b) {
    return std::pair(timeOf(a).duration(), a) < std::pair(timeOf(b).duration(), b);
  });
}

std::size_t Loop::slowest() const {
  return std::ranges::max(std::views::iota(first, end), {},
                          [this](std::size_t each) { return timeOf(each).duration(); });
}

bool showsOnlyAnInnerLoop(const Trace& excerpt, const Trace& whole) {
  const std::optional<Loop> inner = findLoop(excerpt);
  const std::optional<Loop> main = inner ? findLoop(whole) : std::nullopt;
  if (!main || 2 * inner->steady().timeWithin({main->cuts.front().time, main->cuts.back().time}) <
                   inner->steady().duration()) {
    return false;
  }
  const std::size_t touched =
      main->iterationAt(inner->steady().end - 1) - main->iterationAt(inner->steady().start) + 1;
  return inner->count() > 2 * touched;
}

std::optional<Loop> findLoop(const Trace& trace) {
  if (!trace.isOfProgram() || trace.info.has(WarningKind::WithinLoop)) {
    return std::nullopt;
  }
  const std::vector<Beat> beats = loops::beatsOf(trace);
  const loops::Cuts repeated = loops::cutsByRepetition(trace, beats);
  const loops::MarkedCuts marked = loops::cutsByRanges(trace, beats, repeated);
  const loops::Cuts& cuts = marked.cuts.empty() ? repeated : marked.cuts;
  if (cuts.empty()) {
    return std::nullopt;
  }
  Loop loop{.cuts = timed(trace, beats, cuts)};
  if (marked.first && loop.size() == 1) {  // No other step shows what lies between two.
    loop.cuts.front().time = std::min(loop.cuts.front().time, trace.ranges[marked.first].start);
    loop.cuts.back().time = std::max(loop.cuts.back().time, trace.ranges[marked.first].end);
  }
  std::tie(loop.first, loop.end) = loops::steadyPartOf(iterationsOf(trace, loop));
  return loop.steady().duration() > 0 && (marked.first || isBeyondChance(loop))
             ? std::optional(std::move(loop))
             : std::nullopt;
}

}  // namespace streamscope
