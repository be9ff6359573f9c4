#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/1_base/index.h"

namespace streamscope {

/// None stands for the empty string.
using StringId = Index<std::string>;

/// Holds each distinct name once, in about twenty bytes more than its text: a loop can give each of
/// a million kernels a name of its own.
class StringPool {
 public:
  StringId intern(std::string_view text);

  /// Valid until the next `intern`.
  std::string_view operator[](StringId id) const {
    if (!id) {
      return {};
    }
    const std::size_t start = starts_[id.value()];
    return {text_.data() + start, starts_[id.value() + 1] - start};
  }

  [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    StringId id;
  };

  void grow();

  std::string text_;  ///< All of them, end to end.
  std::vector<std::size_t> starts_{0};
  std::vector<Slot> slots_;  ///< Open addressing; a power of two, and at most half full.
};

}  // namespace streamscope
