#include "core/1_base/packed_list.h"

#include <algorithm>
#include <limits>

namespace streamscope {
namespace {

constexpr std::size_t kWord = sizeof(std::uint64_t);

/// For every `step`th number. A negative one counts as very large.
PackedField layOut(std::span<const std::uint64_t> numbers, std::size_t step) {
  std::uint64_t base = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t most = 0;
  for (std::size_t i = 0; i < numbers.size(); i += step) {
    base = std::min(base, numbers[i] - 1);  // Zero wraps round, and so has no say.
    most = std::max(most, numbers[i]);
  }
  const std::size_t width = most == 0 ? 0 : (std::bit_width(most - base) + 7) / 8;
  return {.base = base,
          .mask = width == 0 ? 0 : ~std::uint64_t{0} >> (8 * (kWord - width)),
          .width = static_cast<std::uint8_t>(width)};
}

}  // namespace

const std::byte* packBlock(std::span<const std::uint64_t> numbers, std::span<PackedField> fields,
                           std::pmr::memory_resource& memory) {
  std::size_t stride = 0;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    fields[i] = layOut(numbers.subspan(i), fields.size());
    fields[i].offset = static_cast<std::uint8_t>(stride);
    stride = fields[i].end();
  }
  // Whole words are written and read, so there is one to spare at the end.
  auto* const rows =
      static_cast<std::byte*>(memory.allocate(numbers.size() / fields.size() * stride + kWord, 1));
  std::byte* next = rows;
  for (auto number = numbers.begin(); number != numbers.end();) {
    for (const PackedField& field : fields) {
      const std::uint64_t word = *number == 0 ? 0 : *number - field.base;
      std::memcpy(next, &word, kWord);
      next += field.width;
      ++number;
    }
  }
  return rows;
}

}  // namespace streamscope
