#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "core/analysis/summary.h"
#include "core/trace/category.h"
#include "ui/timeline/lanes.h"

namespace streamscope {

/// Anything on the timeline that can be pointed at, and where it is.
struct Item {
  ItemKind kind = ItemKind::Op;
  std::uint32_t id = 0;  ///< In the trace's table of that kind.
  std::size_t lane = 0;
  std::size_t row = 0;
  std::size_t position = 0;  ///< In the row, or among the lane's marks.

  bool operator==(const Item&) const = default;
};

/// A trace, arranged for drawing. It uses no Qt and never changes, so it can be built on one thread
/// and shared with another.
class TimelineModel {
 public:
  explicit TimelineModel(Trace trace);

  [[nodiscard]] const Trace& trace() const { return trace_; }
  [[nodiscard]] const Summary& summary() const { return summary_; }
  [[nodiscard]] TimeRange extent() const { return extent_; }
  [[nodiscard]] const std::vector<Lane>& lanes() const { return lanes_; }
  /// Those that occur, for the legend.
  [[nodiscard]] const std::set<Category>& categories() const { return categories_; }

  [[nodiscard]] Item slice(std::size_t lane, std::size_t row, std::size_t position) const;
  [[nodiscard]] Item mark(std::size_t lane, std::size_t position) const;

  [[nodiscard]] TimeRange timeOf(const Item& item) const;
  [[nodiscard]] TimeRange timeOf(MarkId id) const { return markTimes_[id.value()]; }
  [[nodiscard]] Category categoryOf(const Item& item) const;  ///< Of a slice.
  [[nodiscard]] std::string_view labelOf(const Item& item) const;
  [[nodiscard]] CallId callOf(const Item& item) const;
  [[nodiscard]] std::size_t laneOf(MarkId id) const;
  /// The first wait that is bound to a record, if any is.
  [[nodiscard]] MarkId firstWaitFor(MarkId record) const { return firstWaits_[record.value()]; }

  [[nodiscard]] std::optional<Item> find(OpId id) const;
  [[nodiscard]] std::optional<Item> find(CallId id) const;
  [[nodiscard]] std::optional<Item> find(MarkId id) const;

  /// The item before (-1) or after (+1) it in its row.
  [[nodiscard]] std::optional<Item> neighbour(const Item& item, int direction) const;
  /// From a wait to its record, and from anything else to the call that issued it.
  [[nodiscard]] std::optional<Item> upstream(const Item& item) const;
  /// From a call to what it issued, and from a record to its first wait.
  [[nodiscard]] std::optional<Item> downstream(const Item& item) const;

  /// The lanes again, with only what the given steps did. `steps` must be sorted. O(n).
  [[nodiscard]] std::vector<Lane> lanesOf(const std::vector<StepId>& steps) const;

  /// The first operation of `part` that touches `range`; failing that, mark; failing that, call.
  [[nodiscard]] std::optional<Item> firstOf(const std::vector<Lane>& part, TimeRange range) const;

 private:
  [[nodiscard]] std::optional<Item> findSlice(std::size_t lane, std::uint32_t id, Nanos end) const;

  Trace trace_;
  TimeRange extent_;
  Summary summary_;
  std::vector<TimeRange> markTimes_;
  std::vector<MarkId> firstWaits_;
  std::vector<Lane> lanes_;
  std::size_t firstStreamLane_ = 0;
  std::set<Category> categories_;
};

}  // namespace streamscope
