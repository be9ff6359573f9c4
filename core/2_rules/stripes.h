#pragma once

#include <cstdint>

#include "core/1_base/units.h"

namespace streamscope {

/// `rows` runs of `width` bytes, each starting `pitch` after the last. A plain range is one row.
struct Stripes {
  Bytes offset = 0;
  Bytes width = 0;
  std::uint64_t rows = 1;
  Bytes pitch = 0;

  /// Just past its last byte.
  [[nodiscard]] Bytes end() const { return offset + (rows - 1) * pitch + width; }
  auto operator<=>(const Stripes&) const = default;
};

/// O(log pitch), however many rows they have.
bool shareAByte(const Stripes& a, const Stripes& b);

/// O(rows), of the one that has fewer.
Bytes sharedBytes(const Stripes& a, const Stripes& b);

}  // namespace streamscope
