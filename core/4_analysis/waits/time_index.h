#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "core/1_base/units.h"

namespace streamscope {

/// Narrows the search of rows that are in order of `Time` to those of one slice of time.
template <class Row, Nanos Row::*Time>
class TimeIndex {
 public:
  TimeIndex() = default;

  /// O(n).
  explicit TimeIndex(const auto& rows) {
    constexpr std::size_t kRowsPerSlice = 8;
    if (rows.empty()) {
      return;
    }
    origin_ = rows[0].*Time;
    const auto span = static_cast<std::uint64_t>(rows[rows.size() - 1].*Time - origin_);
    shift_ = std::bit_width(span / (rows.size() / kRowsPerSlice + 1));
    for (std::size_t i = 0; i < rows.size(); ++i) {
      while (firstRows_.size() <= sliceOf(rows[i].*Time)) {
        firstRows_.push_back(static_cast<std::uint32_t>(i));
      }
    }
    firstRows_.push_back(static_cast<std::uint32_t>(rows.size()));
  }

  /// The first of the same `rows` that is later than `time`. O(log n), and O(1) if they are even.
  [[nodiscard]] auto firstAfter(const auto& rows, Nanos time) const {
    if (time < origin_) {
      return rows.begin();
    }
    const std::size_t slice = sliceOf(time);
    return slice + 1 >= firstRows_.size()
               ? rows.end()
               : std::ranges::upper_bound(rows.begin() + firstRows_[slice],
                                          rows.begin() + firstRows_[slice + 1], time, {}, Time);
  }

 private:
  [[nodiscard]] std::size_t sliceOf(Nanos time) const {
    return static_cast<std::uint64_t>(time - origin_) >> shift_;
  }

  Nanos origin_ = 0;
  std::uint64_t shift_ = 0;
  std::vector<std::uint32_t> firstRows_;  ///< Of each slice, and then the number of rows.
};

}  // namespace streamscope
