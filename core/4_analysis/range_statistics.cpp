#include "core/4_analysis/range_statistics.h"

#include <algorithm>

#include "core/4_analysis/figures/occupancy.h"

namespace streamscope {

RangeStatistics statisticsOf(const AnalysedTrace& run, TimeRange range) {
  const auto inside = [&](TimeRange time) { return time.timeWithin(range); };
  RangeStatistics statistics;
  for (const Op op : run.trace.ops) {
    if (const Nanos time = inside({op.start, op.end}); time > 0) {
      RangeStatistics::Work& work =
          statistics.byCategory.at(static_cast<std::size_t>(categoryOf(op)));
      ++work.count;
      work.time += time;
      const double part = static_cast<double>(time) / static_cast<double>(op.end - op.start);
      work.bytes += static_cast<Bytes>(part * static_cast<double>(op.bytes));
    }
  }
  for (const Occupancy& device : occupancyByDevice(run.trace)) {
    for (const TimeRange time : device.busy) {
      statistics.busy += inside(time);
    }
    for (const TimeRange time : device.overlap) {
      statistics.overlap += inside(time);
    }
  }
  for (const Wait wait : run.analysis.waits.ofOps) {
    statistics.waited[wait.cause] += isWithinStream(wait.cause) ? 0 : inside(wait.time);
  }
  for (std::size_t i = 0; i < run.analysis.path.pieces.size(); ++i) {
    const CriticalPath::Piece piece = run.analysis.path.pieces[i];
    statistics.critical[piece.cause] += inside(piece.time);
  }
  return statistics;
}

}  // namespace streamscope
