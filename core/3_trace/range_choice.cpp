#include "core/3_trace/range_choice.h"

#include <algorithm>

#include "core/1_base/error.h"
#include "core/1_base/text.h"

namespace streamscope {
namespace {

TimeRange rangeNamed(const Trace& trace, const std::string& name) {
  std::vector<std::string_view> known;
  for (const Range range : trace.ranges) {
    if (trace.strings[range.name] == name) {
      return {range.start, range.end};
    }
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
    return rangeNamed(trace, name);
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
