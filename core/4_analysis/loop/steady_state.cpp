// Which of a loop's iterations are its steady state.

#include <algorithm>
#include <span>

#include "core/1_base/percentile.h"
#include "core/4_analysis/loop/beats.h"

namespace streamscope::loops {
namespace {

using Lengths = std::span<const Nanos>;

Nanos medianOf(Lengths lengths) {
  return median(std::vector(lengths.begin(), lengths.end()));
}

/// A program that times itself waits for the device once, after its warm-up.
std::size_t startOfTimedPart(std::span<const Iteration> iterations) {
  const auto sync = std::ranges::find_if(iterations, &Iteration::followsDeviceSync);
  const auto at = static_cast<std::size_t>(sync - iterations.begin());
  const bool isEarly = 2 * at < iterations.size();
  return isEarly && std::ranges::none_of(iterations.subspan(at + 1), &Iteration::followsDeviceSync)
             ? at
             : 0;
}

/// Warm-up is a slow start, and all up to an early iteration that loads code or that is far slower
/// than any later one. A slow iteration that comes again later is part of the steady state.
std::size_t endOfWarmUp(Lengths lengths, std::span<const Iteration> iterations) {
  const std::size_t half = lengths.size() / 2;
  const std::size_t early = std::min(half, std::max<std::size_t>(5, lengths.size() / 5));
  const Nanos usual = medianOf(lengths.subspan(half));
  const Nanos slowestLater = std::ranges::max(lengths.subspan(early));
  // The first has no iteration before it, and so can also be too quick.
  std::size_t end = half > 0 && 10 * std::abs(lengths[0] - usual) > usual ? 1 : 0;
  const auto isSlow = [&](Nanos length) { return 4 * length > 5 * usual; };
  // If half of the loop is slow, that is one of its two paces.
  const bool startIsBrief =
      half < 8 || !std::ranges::all_of(lengths.subspan(end, half - end), isSlow);
  for (std::size_t i = 0; i < half; ++i) {
    const bool isUnique = i < early && 2 * lengths[i] > 3 * slowestLater;
    end = isSlow(lengths[i]) && ((i == end && startIsBrief) || iterations[i].loadsCode || isUnique)
              ? i + 1
              : end;
  }
  return end;
}

/// How many at the end are far slower than all before them.
std::size_t lengthOfExit(Lengths lengths) {
  for (std::size_t count = std::min<std::size_t>(2, lengths.size() / 4); count > 0; --count) {
    const std::size_t rest = lengths.size() - count;
    if (2 * lengths[rest] > 3 * std::ranges::max(lengths.first(rest))) {
      return count;
    }
  }
  return 0;
}

/// If slow iterations come at a fixed interval, the mean is right only over whole intervals.
std::size_t beyondWholeCycles(Lengths lengths) {
  const Nanos usual = medianOf(lengths);
  std::vector<std::size_t> intervals;
  std::optional<std::size_t> lastSlow;
  Nanos excess = 0;
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    if (2 * lengths[i] > 3 * usual && (i == 0 || 2 * lengths[i - 1] <= 3 * usual)) {
      excess += lengths[i] - usual;
      if (const auto before = std::exchange(lastSlow, i)) {
        intervals.push_back(i - *before);
      }
    }
  }
  if (intervals.size() < 2 || 20 * excess < usual * std::ssize(lengths)) {
    return 0;
  }
  const std::size_t cycle = median(intervals);
  const bool isFixed = 2 * std::ranges::count(intervals, cycle) > std::ssize(intervals) &&
                       (intervals.size() + 3) * cycle > lengths.size();
  return isFixed ? lengths.size() - cycle * std::min(lengths.size() / cycle, intervals.size() + 1)
                 : 0;
}

}  // namespace

std::pair<std::size_t, std::size_t> steadyPartOf(std::span<const Iteration> iterations) {
  std::vector<Nanos> lengths(iterations.size());
  std::ranges::transform(iterations, lengths.begin(), &Iteration::length);
  // Within what the program times, only what is far out of line is not steady.
  const std::size_t timed = startOfTimedPart(iterations);
  const Nanos slow = timed == 0 ? 0 : 10 * medianOf(lengths);
  const std::size_t warm = endOfWarmUp(Lengths(lengths).subspan(timed), iterations.subspan(timed));
  const auto isOutOfLine = [&](const Iteration& each) {
    return each.loadsCode || each.length >= slow;
  };
  const std::size_t first =
      timed + (std::ranges::any_of(iterations.subspan(timed, warm), isOutOfLine) ? warm : 0);
  const std::size_t exit = lengthOfExit(Lengths(lengths).subspan(first));
  const std::size_t end =
      lengths.size() - (std::ranges::any_of(iterations.last(exit), isOutOfLine) ? exit : 0);
  const Lengths steady = Lengths(lengths).subspan(first, end - first);
  return {first + (timed == 0 ? beyondWholeCycles(steady) : 0), end};
}

}  // namespace streamscope::loops
