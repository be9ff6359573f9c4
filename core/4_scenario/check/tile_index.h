#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "core/4_scenario/program/program.h"

namespace streamscope::check {

/// A value for each of a buffer's 2D regions. The tiles of one image have spans that cross, however
/// far apart their columns are, so they are kept by column too.
template <class Value>
class TileIndex {
 public:
  void set(const program::Region& tile, const Value& value) {
    const Key key{tile.offset, tile.width, tile.rows, tile.pitch};
    Image& image = images_[tile.pitch];
    all_[key] = value;
    image.columns[tile.offset % tile.pitch].insert(key);
    image.widest = std::max(image.widest, tile.width);
    longest_ = std::max(longest_, tile.end() - tile.offset);
  }

  /// The first for which `wanted` is true, of at least those that share a byte with `region`. Null
  /// if there is none. O(log n) for each pitch, and for each column that `region` crosses.
  [[nodiscard]] const Value* find(const program::Region& region, const auto& wanted) const {
    constexpr int kFew = 16;
    const Key first{region.offset - std::min(region.offset, longest_), 0, 0, 0};
    auto tile = all_.lower_bound(first);
    for (int seen = 0; seen < kFew; ++seen, ++tile) {
      if (tile == all_.end() || std::get<0>(tile->first) >= region.end()) {
        return nullptr;
      }
      if (wanted(tile->second)) {
        return &tile->second;
      }
    }
    for (const auto& [pitch, image] : images_) {
      if (const Value* found = findIn(image, pitch, first, region, wanted)) {
        return found;
      }
    }
    return nullptr;
  }

 private:
  using Key = std::tuple<Bytes, Bytes, std::uint64_t, Bytes>;  ///< The offset comes first.

  /// The tiles of one pitch.
  struct Image {
    std::map<Bytes, std::set<Key>> columns;  ///< By where in a row they start.
    Bytes widest = 0;
  };

  [[nodiscard]] const Value* findIn(const Image& image, Bytes pitch, const Key& first,
                                    const program::Region& region, const auto& wanted) const {
    // A tile can meet the region only if it starts within `reach` of `left`, around the row's end.
    const bool keepsColumns = region.rows == 1 || region.pitch % pitch == 0;
    const Bytes reach = keepsColumns ? image.widest - 1 + region.width : pitch;
    const Bytes left = (region.offset % pitch + pitch - (image.widest - 1) % pitch) % pitch;
    auto column = image.columns.lower_bound(left);
    for (std::size_t seen = 0; seen < image.columns.size(); ++seen, ++column) {
      column = column == image.columns.end() ? image.columns.begin() : column;
      if ((column->first + pitch - left) % pitch >= reach) {
        break;
      }
      for (auto tile = column->second.lower_bound(first);
           tile != column->second.end() && std::get<0>(*tile) < region.end(); ++tile) {
        if (const Value& value = all_.at(*tile); wanted(value)) {
          return &value;
        }
      }
    }
    return nullptr;
  }

  std::map<Key, Value> all_;
  std::map<Bytes, Image> images_;  ///< By pitch.
  Bytes longest_ = 0;
};

}  // namespace streamscope::check
