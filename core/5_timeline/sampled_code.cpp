#include "core/5_timeline/sampled_code.h"

#include <algorithm>

#include "core/3_trace/category.h"
#include "core/3_trace/sites.h"

namespace streamscope {
namespace {

/// Samples that follow each other in one function.
class SampledStretch {
 public:
  explicit SampledStretch(const Trace& trace) : trace_(trace) {}

  /// Returns false, and stays as it is, if the sample is not a part of it.
  bool extend(SampleId id, FrameId site) {
    const Sample sample = trace_.samples[id];
    const StackFrame frame = trace_.frames[site];
    const std::tuple place(sample.thread, frame.file, frame.function);
    if (lines_.empty()) {
      place_ = place;
      time_ = {sample.start, sample.end};
    } else if (place != place_ || sample.start > time_.end + kLongestGap) {
      return false;
    }
    time_.end = std::max(time_.end, sample.end);
    lines_.try_emplace(frame.line, SampledLine{id}).first->second.time += sample.end - sample.start;
    return true;
  }

  [[nodiscard]] std::vector<SampledLine> longestLinesFirst() const {
    std::vector<SampledLine> lines(lines_.size());
    std::ranges::transform(lines_, lines.begin(), [](const auto& each) { return each.second; });
    std::ranges::stable_sort(lines, std::greater(), &SampledLine::time);
    return lines;
  }

  /// Leaves it empty.
  void moveTo(std::map<ThreadId, SliceRow>& rows) {
    if (lines_.empty()) {
      return;
    }
    SliceRow& row = rows[std::get<ThreadId>(place_)];
    if (time_.end > row.end()) {
      row.add({std::max(time_.start, row.end()), time_.end},
              longestLinesFirst().front().sample.value(),
              static_cast<SliceRow::Look>(Category::HostWork));
    }
    lines_.clear();
  }

 private:
  /// A sampler that is a little late leaves a gap, although the thread was in the same place.
  static constexpr Nanos kLongestGap = kMillisecond;

  const Trace& trace_;
  std::tuple<ThreadId, StringId, StringId> place_;
  TimeRange time_;
  std::map<std::uint32_t, SampledLine> lines_;
};

}  // namespace

std::map<ThreadId, SliceRow> sampledCodeOf(const Trace& trace) {
  std::map<ThreadId, SliceRow> rows;
  const Sites sites(trace);
  SampledStretch stretch(trace);
  for (const SampleId id : trace.samples.ids()) {
    if (const FrameId site = sites.of(trace.samples[id].stack); site && !stretch.extend(id, site)) {
      stretch.moveTo(rows);
      stretch.extend(id, site);
    }
  }
  stretch.moveTo(rows);
  return rows;
}

std::vector<SampledLine> linesOf(const Trace& trace, SampleId slice, TimeRange time) {
  const auto isWithin = [&](std::size_t at) {
    const Sample sample = trace.samples[SampleId(at)];
    return sample.thread == trace.samples[slice].thread && sample.end > time.start &&
           sample.start < time.end;
  };
  SampledStretch stretch(trace);
  std::size_t at = slice.value();
  while (at > 0 && isWithin(at - 1)) {
    --at;
  }
  for (; at < trace.samples.size() && isWithin(at); ++at) {
    if (const FrameId site = siteFrameOf(trace, trace.samples[SampleId(at)].stack)) {
      stretch.extend(SampleId(at), site);
    }
  }
  return stretch.longestLinesFirst();
}

}  // namespace streamscope
