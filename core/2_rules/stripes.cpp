#include "core/2_rules/stripes.h"

#include <algorithm>
#include <utility>

namespace streamscope {
namespace {

/// The sum of (step * i + start) / divisor for i below count, modulo 2^64, by Euclid's descent.
std::uint64_t floorSum(std::uint64_t count, std::uint64_t divisor, std::uint64_t step,
                       std::uint64_t start) {
  std::uint64_t sum = 0;
  while (true) {
    const std::uint64_t pairs = count % 2 == 0 ? count / 2 * (count - 1) : (count - 1) / 2 * count;
    sum += pairs * (step / divisor) + count * (start / divisor);
    step %= divisor;
    const std::uint64_t top = step * count + start % divisor;
    if (top < divisor) {
      return sum;
    }
    count = top / divisor;
    start = top % divisor;
    std::swap(divisor, step);
  }
}

Bytes bytesBelow(const Stripes& stripes, Bytes limit) {
  const Bytes span = std::clamp(limit, stripes.offset, stripes.end()) - stripes.offset;
  return stripes.rows == 1
             ? span
             : span / stripes.pitch * stripes.width + std::min(span % stripes.pitch, stripes.width);
}

}  // namespace

bool shareAByte(const Stripes& a, const Stripes& b) {
  if (a.end() <= b.offset || b.end() <= a.offset) {
    return false;
  }
  if (b.rows == 1) {
    return a.rows == 1 || shareAByte(b, a);
  }
  // The rows of `a` that reach into the span of `b`.
  const Bytes pitch = std::max(a.pitch, a.width);
  const Bytes firstRowEnd = a.offset + a.width;
  const std::uint64_t first = firstRowEnd > b.offset ? 0 : (b.offset - firstRowEnd) / pitch + 1;
  const std::uint64_t end = std::min(a.rows, (b.end() - 1 - a.offset) / pitch + 1);
  if (first >= end) {
    return false;
  }
  // Such a row meets one of `b` if its last byte is less than `reach` past the start of that row.
  const Bytes reach = a.width + b.width - 1;
  const Bytes lastByte = firstRowEnd + first * pitch - 1 - b.offset + b.pitch;
  return reach >= b.pitch || floorSum(end - first, b.pitch, pitch, lastByte) !=
                                 floorSum(end - first, b.pitch, pitch, lastByte - reach);
}

Bytes sharedBytes(const Stripes& a, const Stripes& b) {
  if (a.rows > b.rows) {
    return sharedBytes(b, a);
  }
  Bytes shared = 0;
  for (std::uint64_t row = 0; row < a.rows; ++row) {
    const Bytes start = a.offset + row * a.pitch;
    shared += bytesBelow(b, start + a.width) - bytesBelow(b, start);
  }
  return shared;
}

}  // namespace streamscope
