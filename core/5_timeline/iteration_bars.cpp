#include "core/5_timeline/iteration_bars.h"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

namespace streamscope {
namespace {

Nanos meanOf(const Loop& loop, Iterations some) {
  return (loop.cuts[some.end].time - loop.cuts[some.first].time) / static_cast<Nanos>(some.count());
}

/// The length of an iteration whose bar fills the strip. One of warm-up or exit that would not fit
/// anyway, as the first seldom does, has no say in it.
double fullHeightOf(const Loop& loop) {
  const Nanos typical = std::max<Nanos>(loop.timeOf(loop.typical()).duration(), 1);
  const Nanos most = 4 * typical;
  Nanos full = std::clamp(loop.timeOf(loop.slowest()).duration(), typical + typical / 2, most);
  for (std::size_t each = 0; each < loop.size(); ++each) {
    if (const Nanos length = loop.timeOf(each).duration(); length <= most) {
      full = std::max(full, length);
    }
  }
  return static_cast<double>(full);
}

IterationBar barOf(const Loop& loop, Iterations some, double fullHeight) {
  const auto lengthOf = [&](std::size_t each) { return loop.timeOf(each).duration(); };
  const std::size_t longest =
      std::ranges::max(std::views::iota(some.first, some.end), {}, lengthOf);
  return {.iterations = some,
          .longest = longest,
          .height = static_cast<double>(lengthOf(longest)) / fullHeight,
          .meanHeight = static_cast<double>(meanOf(loop, some)) / fullHeight,
          .isSteady = some.overlaps({loop.first, loop.end})};
}

}  // namespace

std::vector<IterationBar> iterationBars(const Loop& loop, std::size_t most) {
  // Two bars are kept in hand, since the warm-up and the steady state may each end in a part of
  // one.
  const std::size_t whole = std::max<std::size_t>(most, 3) - 2;
  const std::size_t inABar = loop.size() <= most ? 1 : (loop.size() + whole - 1) / whole;
  const double fullHeight = fullHeightOf(loop);
  std::vector<IterationBar> bars;
  for (const Iterations phase :
       {Iterations{0, loop.first}, {loop.first, loop.end}, {loop.end, loop.size()}}) {
    for (std::size_t first = phase.first; first < phase.end; first += inABar) {
      bars.push_back(barOf(loop, {first, std::min(first + inABar, phase.end)}, fullHeight));
    }
  }
  return bars;
}

Iterations iterationsIn(const Loop& loop, TimeRange view) {
  if (!view.touches({loop.cuts.front().time, loop.cuts.back().time})) {
    return {};
  }
  const std::size_t middle = loop.iterationAt(view.start + view.duration() / 2);
  if (percentOf(loop.timeOf(middle).timeWithin(view), view.duration()) >= 90) {
    return {middle, middle + 1};
  }
  return {loop.iterationAt(view.start), loop.iterationAt(view.end) + 1};
}

std::optional<std::size_t> iterationBeside(const Loop& loop, TimeRange view, int direction) {
  const Nanos middle = view.start + view.duration() / 2;
  const TimeRange here = loop.timeOf(loop.iterationAt(middle));
  // It goes by time, and so steps over an iteration that took none.
  const Nanos target = direction > 0 ? (middle < here.start ? here.start : here.end)
                                     : (middle >= here.end ? here.end : here.start) - 1;
  if (target < loop.cuts.front().time || target >= loop.cuts.back().time) {
    return std::nullopt;
  }
  return loop.iterationAt(target);
}

std::string nameOf(Iterations iterations) {
  return iterations.count() == 1
             ? fmt::format("iteration {}", iterations.end)
             : fmt::format("iterations {}–{}", iterations.first + 1, iterations.end);
}

Sheet describeBar(const Loop& loop, const IterationBar& bar) {
  const std::string_view outside = bar.longest < loop.first ? "warm-up" : "exit";
  Sheet sheet(nameOf(bar.iterations), bar.isSteady ? "" : outside);
  const std::string longest = formatDuration(loop.timeOf(bar.longest).duration());
  if (bar.iterations.count() == 1) {
    sheet.add("took", longest);
  } else {
    sheet.add("mean", formatDuration(meanOf(loop, bar.iterations)));
    sheet.add("slowest", fmt::format("{}, iteration {}", longest, bar.longest + 1));
  }
  sheet.add("steady mean", formatDuration(loop.mean()));
  return sheet;
}

}  // namespace streamscope
