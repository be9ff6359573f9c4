#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/3_trace/races/range_map.h"

namespace streamscope::races {

/// The memory that a program has allocated or pinned.
using Allocations = RangeMap<Memory>;

/// The arguments of a launch, as the kernel gets them.
using Words = std::vector<std::uint32_t>;

inline Address addressAt(const Words& words, std::size_t word) {
  return words[word] | Address{words[word + 1]} << 32U;
}

/// The same, with what could be told of them at the time of the launch.
struct Arguments {
  struct Pointer {
    std::size_t word = 0;
    Address address = 0;
    Allocations::Run allocation;
    std::optional<Stripes> tensor;  ///< If it is the start of a tensor map.
  };

  Arguments(Words given, const Allocations& allocations);

  /// Where one tensor may end and the next begin, in order.
  [[nodiscard]] std::vector<Address> cuts() const;

  /// What a kernel that could not be watched may have touched: all that it has pointers into.
  [[nodiscard]] Footprint allocations() const;

  /// The tensors of the tensor maps among them, which Hopper's kernels read and write unwatched. If
  /// the kernel stores through one, that is taken to be the last tensor to appear, as in cuBLAS and
  /// cuDNN.
  [[nodiscard]] Footprint mappedTensors(bool stores) const;

  Words words;
  std::vector<Pointer> pointers;
};

}  // namespace streamscope::races
