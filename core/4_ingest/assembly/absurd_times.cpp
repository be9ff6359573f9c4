#include "core/4_ingest/assembly/absurd_times.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/1_base/percentile.h"

namespace streamscope {
namespace {

using activity::Records;

constexpr Nanos kMinute = 60 * kSecond;
constexpr Nanos kHour = 60 * kMinute;
constexpr Nanos kDay = 24 * kHour;

class TimeFilter {
 public:
  explicit TimeFilter(std::span<ProcessRecords> processes) : processes_(processes) {}

  /// If so, nothing is impossible or an outlier. One pass shows that of nearly every trace.
  [[nodiscard]] bool isAllWithinADay() {
    TimeRange all = kNever;
    bool goForwards = true;
    keep([&](Nanos start, Nanos end) {
      all = {std::min(all.start, start), std::max(all.end, end)};
      goForwards = goForwards && start <= end;
      return true;
    });
    return goForwards && static_cast<double>(all.end) - static_cast<double>(all.start) < kDay;
  }

  void dropImpossible() {
    std::vector<Nanos> starts = allStarts();
    if (starts.empty()) {
      return;
    }
    const auto isNear =
        [bulk = static_cast<double>(median(std::move(starts), std::greater()))](Nanos time) {
          return std::abs(static_cast<double>(time) - bulk) < static_cast<double>(30 * kDay);
        };
    keep([&](Nanos start, Nanos end) { return start <= end && isNear(start) && isNear(end); });
  }

  /// A few that begin a day from all the others, and any that ends a day after the last began.
  void dropOutliers() {
    std::vector<Nanos> starts = allStarts();
    if (starts.empty()) {
      return;
    }
    if (std::ranges::max(starts) - std::ranges::min(starts) > kDay) {
      std::ranges::sort(starts);
      const auto isApart = [](Nanos a, Nanos b) { return std::abs(a - b) > kDay; };
      const std::ptrdiff_t few =
          std::min(2 + std::ssize(starts) / 100, (std::ssize(starts) - 1) / 2);
      if (const auto gap = std::adjacent_find(starts.end() - few - 1, starts.end(), isApart);
          gap != starts.end()) {
        starts.erase(gap + 1, starts.end());
      }
      if (const auto gap = std::adjacent_find(starts.rend() - std::min(few + 1, std::ssize(starts)),
                                              starts.rend(), isApart);
          gap != starts.rend()) {
        starts.erase(starts.begin(), gap.base() - 1);
      }
    }
    keep([bulk = std::ranges::minmax(starts)](Nanos start, Nanos end) {
      return start >= bulk.min && start <= bulk.max && end <= bulk.max + kDay;
    });
  }

  /// The host and the GPU confirm each other: work runs while its program does, and a long wait
  /// ends when some work does.
  void dropUnconfirmed() {
    TimeRange issued = kNever;
    std::vector<Nanos> ends;
    for (const ProcessRecords& process : processes_) {
      for (const activity::ApiCall& call : process.records.calls) {
        include(issued, call.time.start);
      }
      for (const activity::Work& work : process.records.work) {
        ends.push_back(work.op.end);
      }
    }
    if (issued.start <= issued.end) {
      const Nanos slack = slackFor(issued);
      std::erase_if(ends, [&](Nanos end) { return end <= issued.end + slack / 2; });
      std::ranges::sort(ends);
      dropFrom(&Records::calls, [&](const activity::ApiCall& call) {
        const auto near = std::ranges::lower_bound(ends, call.time.end - slack / 2);
        return call.time.end > issued.end + slack &&
               (near == ends.end() || *near > call.time.end + slack / 2);
      });
      const TimeRange host = extentOfHost();
      dropFrom(&Records::work, [&](const activity::Work& work) {
        return work.op.start < host.start - kHour || work.op.start > host.end + kHour;
      });
    }
    TimeRange seen = extentOfHost();
    for (const ProcessRecords& process : processes_) {
      for (const activity::Work& work : process.records.work) {
        include(seen, work.op.start);
      }
    }
    dropFrom(&Records::work,
             [&](const activity::Work& work) { return work.op.end > seen.end + slackFor(seen); });
  }

  void startFromZero() {
    const std::vector<Nanos> starts = allStarts();
    const Nanos origin = starts.empty() ? 0 : std::ranges::min(starts);
    keep([origin](Nanos& start, Nanos& end) {
      start -= origin;
      end -= origin;
      return true;
    });
    for (ProcessRecords& process : processes_) {
      process.stoppedAt = process.stoppedAt == 0 || starts.empty() ? 0 : process.stoppedAt - origin;
      if (process.clockOrigin &&
          __builtin_add_overflow(*process.clockOrigin, origin, &*process.clockOrigin)) {
        process.clockOrigin.reset();
      }
    }
  }

  [[nodiscard]] std::size_t dropped() const { return dropped_; }

 private:
  static constexpr TimeRange kNever{std::numeric_limits<Nanos>::max(),
                                    std::numeric_limits<Nanos>::min()};

  static void include(TimeRange& extent, Nanos time) {
    extent = {std::min(extent.start, time), std::max(extent.end, time)};
  }
  static Nanos slackFor(TimeRange extent) { return std::max(kMinute, 100 * extent.duration()); }

  [[nodiscard]] TimeRange extentOfHost() const {
    TimeRange extent = kNever;
    for (const ProcessRecords& process : processes_) {
      for (const activity::ApiCall& call : process.records.calls) {
        include(extent, call.time.start);
        include(extent, call.time.end);
      }
    }
    return extent;
  }

  std::vector<Nanos> allStarts() {
    std::vector<Nanos> starts;
    keep([&](Nanos start, Nanos /*end*/) {
      starts.push_back(start);
      return true;
    });
    return starts;
  }

  void keep(const auto& isSound) {
    for (ProcessRecords& process : processes_) {
      filterTimes(process.records, [&](Nanos& start, Nanos& end) {
        const bool stays = isSound(start, end);
        dropped_ += stays ? 0 : 1;
        return stays;
      });
    }
  }

  template <class Record>
  void dropFrom(std::vector<Record> Records::*list, const auto& isAbsurd) {
    for (ProcessRecords& process : processes_) {
      dropped_ += std::erase_if(process.records.*list, isAbsurd);
    }
  }

  std::span<ProcessRecords> processes_;
  std::size_t dropped_ = 0;
};

}  // namespace

std::size_t dropAbsurdTimes(std::span<ProcessRecords> processes, bool isForeign) {
  TimeFilter filter(processes);
  if (!filter.isAllWithinADay()) {
    filter.dropImpossible();
    if (isForeign) {
      filter.dropOutliers();
    }
  }
  if (isForeign) {
    filter.dropUnconfirmed();
  }
  filter.startFromZero();
  return filter.dropped();
}

}  // namespace streamscope
