#include "core/4_analysis/waits/page_faults.h"

#include <algorithm>

#include "core/3_trace/order/tolerances.h"

namespace streamscope {
namespace {

/// The driver is still busy with a kernel's last faults for about 100 µs after its end.
constexpr Nanos kAftermath = 200 * kMicrosecond;

struct Kernel {
  TimeRange time;
  OpId id;
};

/// One GPU's kernels, swept through in order of time.
class Sweep {
 public:
  Sweep(const Trace& trace, const EngineLog& log) {
    for (const EngineLog::Entry& entry : log.entries()) {
      if (const Op op = trace.ops[entry.op]; op.end - op.start > kNoticeable) {
        all_.push_back({{op.start, op.end}, entry.op});
      }
    }
    std::ranges::sort(all_, {}, [](const Kernel& kernel) { return kernel.time.start; });
  }

  /// Those that ran through `time`, in the order in which they started.
  const std::vector<Kernel>& runningAt(Nanos time) {
    for (; next_ < all_.size() && all_[next_].time.start <= time; ++next_) {
      running_.push_back(all_[next_]);
    }
    std::erase_if(running_, [&](const Kernel& kernel) { return kernel.time.end <= time; });
    return running_;
  }

 private:
  std::vector<Kernel> all_;
  std::size_t next_ = 0;
  std::vector<Kernel> running_;
};

void blame(TimeRange faults, Sweep& sweep, std::vector<Wait>& stalls) {
  const auto stall = [&](const Kernel& kernel) {
    const TimeRange time{std::max(faults.start, kernel.time.start),
                         std::min(faults.end, kernel.time.end)};
    if (time.duration() > kNoticeable) {
      stalls.emplace_back(inferredWait(Cause::PageFault, time)).waiter = kernel.id.value();
    }
    return time.end;
  };
  Nanos explained = faults.start;
  if (const auto& first = sweep.runningAt(faults.start + kClockSkew);
      first.size() == 1 ||
      (!first.empty() && faults.start - first.back().time.start <= kHandOver)) {
    explained = stall(first.back());
  }
  if (faults.end - explained > kAftermath) {
    std::vector<Kernel> last = sweep.runningAt(faults.end - kAftermath);
    std::erase_if(last,
                  [&](const Kernel& kernel) { return kernel.time.end > faults.end + kAftermath; });
    if (last.size() == 1) {
      stall(last.front());
    }
  }
}

}  // namespace

PageFaults::PageFaults(const Trace& trace) : trace_(trace), runs_(trace.devices.size()) {
  for (const Overhead overhead : trace.overheads) {
    if (overhead.kind == OverheadKind::PageFaults && overhead.device) {
      runs_[overhead.device.value()].push_back({overhead.start, overhead.end});
    }
  }
  for (std::vector<TimeRange>& runs : runs_) {
    std::ranges::sort(runs, {}, &TimeRange::start);
  }
}

std::vector<Wait> PageFaults::stalls(Contention& contention) const {
  std::vector<Wait> stalls;
  for (const DeviceId device : trace_.devices.ids()) {
    if (runs_[device.value()].empty()) {
      continue;
    }
    Sweep sweep(trace_, contention.logOf(device, Engine::Sms));
    for (const TimeRange faults : runs_[device.value()]) {
      blame(faults, sweep, stalls);
    }
  }
  std::ranges::stable_sort(stalls, {}, &Wait::waiter);
  return stalls;
}

std::optional<Wait> PageFaults::during(DeviceId device, TimeRange gap) const {
  const std::vector<TimeRange>& runs = runs_[device.value()];
  const auto next = std::ranges::upper_bound(runs, gap.start + kHandOver, {}, &TimeRange::start);
  if (next == runs.begin() || std::prev(next)->end < gap.end - kHandOver) {
    return std::nullopt;
  }
  return inferredWait(Cause::PageFault, gap);
}

}  // namespace streamscope
