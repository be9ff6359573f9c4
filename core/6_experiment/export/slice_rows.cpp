#include "core/6_experiment/export/slice_rows.h"

#include <algorithm>

namespace streamscope {
namespace {

struct Slice {
  TimeRange time;
  std::uint32_t* row = nullptr;
};
using Lane = std::vector<Slice>;

void assignRows(Lane& lane, bool mayNest) {
  std::ranges::stable_sort(
      lane, {}, [](const Slice& slice) { return std::pair(slice.time.start, -slice.time.end); });
  std::vector<std::vector<Nanos>> rows;  // The ends of what is open in each, the innermost last.
  for (const auto& [time, chosen] : lane) {
    for (*chosen = 0;; ++*chosen) {
      std::vector<Nanos>& open = *chosen < rows.size() ? rows[*chosen] : rows.emplace_back();
      while (!open.empty() && open.back() <= time.start) {
        open.pop_back();
      }
      if (open.empty() || (mayNest && time.end <= open.back()) || time.duration() == 0) {
        open.push_back(time.end);
        break;
      }
    }
  }
}

template <class Row>
void addAll(const Table<Row>& table, std::vector<std::uint32_t>& rows, const auto& laneOf) {
  rows.resize(table.size());
  for (const Index<Row> id : table.ids()) {
    const Row row = table[id];
    laneOf(row).push_back({{row.start, row.end}, &rows[id.value()]});
  }
}

}  // namespace

SliceRows::SliceRows(const Trace& trace) {
  std::vector<Lane> threads(trace.threads.size());
  std::vector<Lane> streams(trace.streams.size());
  Lane driver;
  addAll(trace.ranges, ranges, [&](const Range& range) -> Lane& {
    return range.thread ? threads[range.thread.value()] : streams[range.stream.value()];
  });
  addAll(trace.calls, calls,
         [&](const Call& call) -> Lane& { return threads[call.thread.value()]; });
  addAll(trace.ops, ops, [&](const Op& op) -> Lane& { return streams[op.stream.value()]; });
  addAll(trace.overheads, overheads, [&](const Overhead& /*any*/) -> Lane& { return driver; });
  for (Lane& lane : threads) {
    assignRows(lane, true);
  }
  for (Lane& lane : streams) {
    assignRows(lane, false);
  }
  assignRows(driver, true);
}

}  // namespace streamscope
