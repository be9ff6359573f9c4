#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "core/3_trace/table.h"

namespace streamscope {

/// Calls `visit(id)` for each row of `table`, so that the rows of each lane come in the order of
/// their starts. Most lanes are in that order already, and all those take one pass together, where
/// a pass for each would fetch the whole table again.
template <class Row>
void forEachByStart(const Table<Row>& table, std::size_t lanes, const auto& laneOf,
                    const auto& visit) {
  std::vector<Nanos> latest(lanes);
  std::vector<bool> isUnsorted(lanes);
  for (const Index<Row> id : table.ids()) {
    if (const Nanos start = table[id].start; start < std::exchange(latest[laneOf(id)], start)) {
      isUnsorted[laneOf(id)] = true;
    }
  }
  std::vector<std::pair<Nanos, Index<Row>>> rest;
  for (const Index<Row> id : table.ids()) {
    if (isUnsorted[laneOf(id)]) {
      rest.emplace_back(table[id].start, id);
    } else {
      visit(id);
    }
  }
  std::ranges::sort(rest);
  for (const auto& [start, id] : rest) {
    visit(id);
  }
}

}  // namespace streamscope
