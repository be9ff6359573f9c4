#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/analysis/analysis.h"
#include "core/analysis/occupancy.h"
#include "ui/timeline/slice_row.h"

namespace streamscope {

enum class ItemKind : std::uint8_t { Op, Call, Mark, Overhead, Alone, Overlap };

/// What the lanes of the GPU's work stand for.
enum class Grouping : std::uint8_t { Streams, Engines };

struct Row {
  ItemKind holds;  ///< The table that its slices' ids refer to.
  SliceRow slices;
};

struct Lane {
  enum class Kind : std::uint8_t { Host, Stream, Overlap };  ///< An engine's counts as a stream's.

  Kind kind;
  std::string name;
  std::string detail;
  /// More than one where slices overlap, as a stream's kernels can. An overlap strip has two: the
  /// time with one operation running, and the time with more.
  std::vector<Row> rows;
  std::vector<MarkId> marks;  ///< In order of time.
  /// Why its next operation had not started, or its call not returned. The ids are positions in
  /// `Waits::ofCalls` for a host's lane, and else in `Waits::ofOps`.
  SliceRow waits;
};

struct Lanes {
  std::vector<Lane> all;
  std::vector<std::uint32_t> ofOps;  ///< The lane that each operation is in.
  std::size_t firstOfGpu = 0;

  /// Where lanes are by stream.
  [[nodiscard]] std::size_t of(const Trace& trace, MarkId id) const;
};

/// From top to bottom: a lane for each host thread, in order; the callbacks' and the overheads'
/// lanes if there are any; a lane for each stream, in order, or for each engine's hardware queue;
/// and an overlap strip for each device. Marks belong to streams, so engines' lanes have none.
Lanes buildLanes(const AnalysedTrace& run, Grouping grouping, std::span<const TimeRange> markTimes,
                 std::span<const Occupancy> occupancy);

}  // namespace streamscope
