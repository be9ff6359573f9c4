#include "core/4_analysis/figures/occupancy.h"

#include <algorithm>
#include <limits>

#include "core/4_analysis/figures/early_starts.h"

namespace streamscope {
namespace {

constexpr std::size_t kBatch = 256;
constexpr Nanos kNever = std::numeric_limits<Nanos>::max();

/// Adds a range that starts no earlier than the last one.
void unite(std::vector<TimeRange>& ranges, TimeRange range) {
  if (range.duration() <= 0) {
    return;
  }
  if (!ranges.empty() && range.start <= ranges.back().end) {
    ranges.back().end = std::max(ranges.back().end, range.end);
  } else {
    ranges.push_back(range);
  }
}

/// Puts a device's work in order a batch at a time. That keeps the sorting within the cache, as
/// operations start in nearly the order in which they were issued.
class Sweep {
 public:
  void add(TimeRange range) { pending_.push_back(range); }

  /// Takes in what starts by `time`, before which no work still to be added starts.
  void advanceTo(Nanos time) {
    const auto later =
        std::ranges::partition(pending_, [&](TimeRange range) { return range.start <= time; });
    std::ranges::sort(pending_.begin(), later.begin(), {}, &TimeRange::start);
    for (const TimeRange range : std::ranges::subrange(pending_.begin(), later.begin())) {
      if (!result_.busy.empty()) {
        unite(result_.overlap, {range.start, std::min(range.end, result_.busy.back().end)});
      }
      unite(result_.busy, range);
    }
    pending_.erase(pending_.begin(), later.begin());
    leftOver_ = pending_.size();
  }

  /// Whether advancing would look at more new work than old.
  [[nodiscard]] bool isDue() const { return pending_.size() > 2 * leftOver_ + kBatch; }

  Occupancy finish() {
    advanceTo(kNever);
    return std::move(result_);
  }

 private:
  std::vector<TimeRange> pending_;
  std::size_t leftOver_ = 0;
  Occupancy result_;
};

/// For each batch of operations, the earliest start in it or in any later one.
std::vector<Nanos> earliestStarts(const Table<Op>& ops) {
  std::vector<Nanos> starts(ops.size() / kBatch + 1, kNever);
  for (const OpId id : ops.ids()) {
    Nanos& earliest = starts[id.value() / kBatch];
    earliest = std::min(earliest, ops[id].start);
  }
  for (std::size_t batch = starts.size() - 1; batch > 0; --batch) {
    starts[batch - 1] = std::min(starts[batch - 1], starts[batch]);
  }
  return starts;
}

}  // namespace

std::vector<Occupancy> occupancyByDevice(const Trace& trace) {
  const std::vector<Nanos> earliest = earliestStarts(trace.ops);
  const EarlyStarts early(trace);
  std::vector<Sweep> sweeps(trace.devices.size());
  for (const OpId id : trace.ops.ids()) {
    if (const Op op = trace.ops[id]; op.kind != OpKind::Callback) {
      Sweep& sweep = sweeps[trace.streams[op.stream].device.value()];
      if (sweep.isDue()) {
        sweep.advanceTo(earliest[id.value() / kBatch]);
      }
      sweep.add(early.workOf(id));
    }
  }
  std::vector<Occupancy> result(sweeps.size());
  std::ranges::transform(sweeps, result.begin(), &Sweep::finish);
  return result;
}

}  // namespace streamscope
