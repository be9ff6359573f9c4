#include "core/4_analysis/range_choice.h"

#include <algorithm>

#include "core/1_base/error.h"
#include "core/1_base/percentile.h"
#include "core/1_base/text.h"
#include "core/3_trace/names.h"
#include "core/4_analysis/loop/loop.h"
#include "core/4_analysis/typical_case.h"

namespace streamscope {
namespace {

/// A name with a number in it picks that one range. Without the number, it picks them all.
std::vector<TimeRange> instancesOf(const Trace& trace, const std::string& name) {
  std::array<std::vector<TimeRange>, 2> found;  // With the very name, and with a number added.
  for (const Range range : trace.ranges) {
    const std::string_view own = trace.strings[range.name];
    if (own.starts_with(name) && (own == name || withoutNumbers(own) == name)) {
      found.at(own == name ? 0 : 1).push_back({range.start, range.end});
    }
  }
  return found[0].empty() ? found[1] : found[0];
}

TimeRange typicalRangeFor(const Trace& trace, FindingKind kind) {
  const AnalysedTrace run(std::shared_ptr<const Trace>(std::shared_ptr<void>(), &trace));
  const Finding* const finding = findingOf(run.analysis.findings, kind);
  if (const auto range = finding != nullptr ? typicalRangeOf(run, *finding) : std::nullopt) {
    return *range;
  }
  throw Error(Fault::BadInput, "--range: the trace has no loop with the finding {}", nameOf(kind));
}

[[noreturn]] void refuseName(const Trace& trace, const std::string& name) {
  if (name == RangeChoice::kIteration) {
    throw Error(Fault::BadInput, "--range: the trace has no loop, and so no iteration");
  }
  std::vector<std::string_view> known;
  for (const Range range : trace.ranges) {
    constexpr std::size_t kMostSuggested = 1000;
    if (range.kind == RangeKind::Annotation && known.size() < kMostSuggested &&
        std::ranges::count(known, trace.strings[range.name]) == 0) {
      known.push_back(trace.strings[range.name]);
    }
  }
  throw Error(Fault::BadInput, "--range: the trace has none called '{}'{}", name,
              known.empty() ? "" : suggestion(name, known));
}

}  // namespace

std::optional<TimeRange> RangeChoice::in(const Trace& trace) const {
  if (!name.empty()) {
    if (const std::vector<TimeRange> all = instancesOf(trace, name); !all.empty()) {
      return median(all, [](TimeRange a, TimeRange b) {
        return std::pair(a.duration(), a.start) < std::pair(b.duration(), b.start);
      });
    }
    if (const auto loop = name == kIteration ? findLoop(trace) : std::nullopt) {
      return loop->timeOf(loop->typical());
    }
    if (const std::optional<FindingKind> kind = enumFromName<FindingKind>(name)) {
      return typicalRangeFor(trace, *kind);
    }
    refuseName(trace, name);
  }
  if (!from && !to) {
    return std::nullopt;
  }
  const TimeRange extent = extentWithRanges(trace);
  const TimeRange range{from.value_or(extent.start), to.value_or(extent.end)};
  if (range.start >= extent.end) {
    throw Error(Fault::BadInput, "--from: the trace ends at {}, before {}",
                formatDuration(extent.end), formatDuration(range.start));
  }
  if (range.duration() <= 0) {
    throw Error(Fault::BadInput, "--to must be later than --from");
  }
  return range;
}

}  // namespace streamscope
