#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/analysis/occupancy.h"
#include "core/trace/trace.h"
#include "ui/timeline/slice_row.h"

namespace streamscope {

enum class ItemKind : std::uint8_t { Op, Call, Mark, Overhead, Alone, Overlap };

struct Row {
  ItemKind holds;  ///< The table that its slices' ids refer to.
  SliceRow slices;
};

struct Lane {
  enum class Kind : std::uint8_t { Host, Stream, Overlap };

  Kind kind;
  std::string name;
  std::string detail;
  /// More than one where slices overlap, as a stream's kernels can. An overlap strip has two: the
  /// time with one operation running, and the time with more.
  std::vector<Row> rows;
  std::vector<MarkId> marks;  ///< In order of time.
};

/// From top to bottom: a lane for each host thread, in order; the callbacks' and the overheads'
/// lanes if there are any; a lane for each stream, in order; and an overlap strip for each device.
std::vector<Lane> buildLanes(const Trace& trace, std::span<const TimeRange> markTimes,
                             std::span<const Occupancy> occupancy);

}  // namespace streamscope
