#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/units.h"
#include "core/trace/packed_column.h"

namespace streamscope {

/// Slices of time that do not overlap, indexed so that drawing them costs by the pixel and not by
/// the slice. At most about 16 bytes a slice.
class SliceRow {
 public:
  /// One slice, or several that are too small to tell apart.
  struct Run {
    TimeRange time;
    Nanos busy = 0;  ///< The sum of the slices' durations.
    std::size_t count = 0;
    std::size_t longest = 0;  ///< The position of the slice that stands for the run.
  };

  SliceRow() { busyBefore_.add(0); }

  /// `time` must not start before `end()`. Amortised O(1).
  void add(TimeRange time, std::uint32_t id);

  [[nodiscard]] std::size_t size() const { return starts_.size(); }
  [[nodiscard]] Nanos end() const { return end_; }
  [[nodiscard]] std::uint32_t id(std::size_t position) const { return ids_[position]; }
  [[nodiscard]] TimeRange time(std::size_t position) const {
    return {starts_[position], starts_[position] + duration(position)};
  }

  /// The position of the first slice that ends at or after `time`, or `size()`. O(log n).
  [[nodiscard]] std::size_t firstReaching(Nanos time) const;

  /// The slices that touch `range`. Those shorter than `grain` are folded into one run for each
  /// multiple of `grain`, so runs hold still while the view pans. O(runs · log n).
  [[nodiscard]] std::vector<Run> runs(TimeRange range, Nanos grain) const;

 private:
  static constexpr std::size_t kFanOut = 8;

  [[nodiscard]] Nanos duration(std::size_t position) const {
    return busyBefore_[position + 1] - busyBefore_[position];
  }
  [[nodiscard]] std::size_t firstStartingIn(std::size_t first, std::size_t last, Nanos time) const;
  [[nodiscard]] std::size_t firstStartingFrom(Nanos time, std::size_t after) const;
  [[nodiscard]] std::size_t longestIn(std::size_t first, std::size_t last) const;

  PackedColumn<Nanos> starts_;
  PackedColumn<Nanos> busyBefore_;  ///< Running sums of the durations.
  PackedColumn<std::uint32_t> ids_;
  Nanos end_ = 0;
  Nanos busy_ = 0;
  /// Level k holds the position of the longest slice in each whole block of kFanOut^(k+1).
  std::vector<std::vector<std::uint32_t>> longest_;
};

}  // namespace streamscope
