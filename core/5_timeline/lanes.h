#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/3_trace/category.h"
#include "core/4_analysis/figures/occupancy.h"
#include "core/4_analysis/waits/waits.h"
#include "core/5_timeline/slice_row.h"

namespace streamscope {

enum class ItemKind : std::uint8_t { Op, Call, Mark, Overhead, Range, Sample, Alone, Overlap };

/// What the lanes of the GPU's work stand for.
enum class Grouping : std::uint8_t { Streams, Engines };

struct Row {
  ItemKind holds;   ///< The table that its slices' ids refer to.
  SliceRow slices;  ///< Their looks are categories.
};

/// The look of a slice of `Lane::waits`.
struct WaitLook {
  Cause cause = Cause::Unknown;
  bool isWithinWaiter = false;  ///< It lies within the waiter's own bar, as a call's does.

  static WaitLook of(SliceRow::Look look) { return {static_cast<Cause>(look / 2), look % 2 != 0}; }
  [[nodiscard]] SliceRow::Look packed() const {
    return static_cast<SliceRow::Look>(static_cast<int>(cause) * 2 + (isWithinWaiter ? 1 : 0));
  }
};

struct Lane {
  /// An engine's counts as a stream's.
  enum class Kind : std::uint8_t { Host, Ranges, Stream, Overlap };

  Kind kind;
  std::string name;
  std::string detail;
  /// More than one where slices overlap, as a stream's kernels can, or nest, as ranges do. An
  /// overlap strip has two: the time with one operation running, and the time with more.
  std::vector<Row> rows;
  std::vector<MarkId> marks;  ///< In order of time.
  /// Why its next operation had not started, or its call not returned. The ids are positions in
  /// `Waits::ofCalls` for a host's lane, and else in `Waits::ofOps`.
  SliceRow waits;
  /// In a program's trace, "rank 1" or else "process 4021"; empty if processes share the lane.
  std::string owner;
  Rank rank;  ///< Set if the lane is that rank's alone.

  [[nodiscard]] bool hasSlices() const;
};

/// Lanes that are shown together, and can be collapsed: a process's, or a GPU's.
struct LaneGroup {
  std::string title;  ///< With none it has no heading.
  std::string detail;
  std::vector<std::size_t> lanes;  ///< From top to bottom.
};

struct Lanes {
  /// One for each host thread, in order; the callbacks' and the overheads', if there are any; one
  /// for each stream, in order, or for each engine's hardware queue; the threads' ranges and
  /// sampled code; and an overlap strip for each device.
  std::vector<Lane> all;
  /// From top to bottom. A program's have the GPUs first, and leave out the threads and streams
  /// that did nothing.
  std::vector<LaneGroup> groups;
  std::size_t firstOfGpu = 0;
  /// The lane that each operation is in, from the first of those.
  PackedColumn<std::uint32_t> ofOps;

  [[nodiscard]] std::size_t of(OpId id) const { return firstOfGpu + ofOps[id.value()]; }
  /// Where lanes are by stream.
  [[nodiscard]] std::size_t of(const Trace& trace, MarkId id) const;
};

/// With all their slices, for which no analysis is needed. It sets `occupancy` along the way, and
/// uses a second thread for a large trace.
Lanes buildLanes(const Trace& trace, Grouping grouping, std::vector<Occupancy>& occupancy);

void addWaits(const Trace& trace, const Waits& waits, Lanes& lanes);
/// Marks belong to streams, so this is only for lanes by stream.
void addMarks(const Trace& trace, std::span<const TimeRange> markTimes, Lanes& lanes);

}  // namespace streamscope
