#include "core/3_trace/races/arguments.h"

#include <algorithm>
#include <array>
#include <optional>

namespace streamscope::races {
namespace {

// NVIDIA does not describe a tensor map. These are the words of one from `cuTensorMapEncodeTiled`
// or `cuTensorMapEncodeIm2col`, after the two of its address.
constexpr std::size_t kFormatWord = 2;
constexpr std::size_t kFirstStrideWord = 3;  ///< Of the second dimension, in units of 16 bytes.
constexpr std::size_t kFirstSizeWord = 8;    ///< Of the first dimension, less one.
constexpr std::size_t kTensorMapWords = 16;
constexpr Bytes kLargestTensor = Bytes{1} << 40;
constexpr std::uint32_t kMostDimensions = 5;
constexpr std::array<Bytes, 16> kElementBytes{1, 2, 4, 4, 8, 8, 2, 4, 4, 8, 2, 1, 1, 1, 1, 1};

/// The bytes of the tensor, if a map starts at that pointer. Gaps between rows are kept for one
/// dimension only.
std::optional<Stripes> tensorAt(const Words& words, const Arguments::Pointer& pointer,
                                const Allocations& allocations) {
  if (pointer.word + kTensorMapWords > words.size() || pointer.address % 16 != 0) {
    return std::nullopt;
  }
  const std::span map = std::span(words).subspan(pointer.word, kTensorMapWords);
  const std::uint32_t dimensions = (map[kFormatWord] >> 4U & 7U) + 1;
  const auto sizes = map.subspan(kFirstSizeWord, kMostDimensions);
  if (pointer.word % 4 != 0 || dimensions > kMostDimensions || sizes[0] == 0 ||
      map[13] >> 24U == 0 ||
      std::ranges::any_of(sizes.subspan(dimensions), [](auto size) { return size != 0; })) {
    return std::nullopt;
  }
  std::vector<std::pair<Bytes, Bytes>> strides;
  for (std::size_t each = 1; each < dimensions; ++each) {
    if (sizes[each] != 0) {
      strides.emplace_back(Bytes{map[kFirstStrideWord + each - 1]} * 16, sizes[each]);
    }
  }
  std::ranges::sort(strides);
  Stripes tensor{pointer.address,
                 (Bytes{sizes[0]} + 1) * kElementBytes.at(map[kFormatWord] >> 7U & 15U)};
  for (const auto& [stride, steps] : strides) {
    if (steps > kLargestTensor / std::max<Bytes>(stride, 1)) {
      return std::nullopt;
    }
    if (tensor.rows > 1 && stride == tensor.rows * tensor.pitch) {
      tensor.rows *= steps + 1;
    } else if (const Bytes span = tensor.end() - tensor.offset; stride > span) {
      tensor = {tensor.offset, span, steps + 1, stride};
    } else {
      tensor = {tensor.offset, span + steps * stride};
    }
  }
  // It can span several allocations that are mapped side by side.
  return allocations.find(tensor.end() - 1) != nullptr ? std::optional(tensor) : std::nullopt;
}

}  // namespace

Arguments::Arguments(Words given, const Allocations& allocations) : words(std::move(given)) {
  for (std::size_t word = 0; word + 1 < words.size(); word += 2) {
    if (const Allocations::Run* found = allocations.find(addressAt(words, word))) {
      pointers.push_back({word, addressAt(words, word), *found});
      pointers.back().tensor = tensorAt(words, pointers.back(), allocations);
    }
  }
}

std::vector<Address> Arguments::cuts() const {
  std::vector<Address> cuts;
  for (const Pointer& pointer : pointers) {
    cuts.insert(cuts.end(), {pointer.address, pointer.allocation.end});
  }
  std::ranges::sort(cuts);
  cuts.erase(std::ranges::unique(cuts).begin(), cuts.end());
  return cuts;
}

Footprint Arguments::allocations() const {
  Footprint footprint;
  for (const Pointer& pointer : pointers) {
    if (std::ranges::count(footprint, pointer.allocation.start, &Access::start) == 0) {
      footprint.push_back({Touch::Write, pointer.allocation.start, pointer.allocation.end, false});
    }
  }
  return footprint;
}

Footprint Arguments::mappedTensors(bool stores) const {
  Address output = 0;
  Footprint footprint;
  for (const Pointer& pointer : pointers) {
    if (pointer.tensor) {
      output = std::ranges::count(footprint, pointer.address, &Access::start) == 0 ? pointer.address
                                                                                   : output;
      footprint.emplace_back(Access::to(Touch::Read, *pointer.tensor)).isExact = false;
    }
  }
  for (Access& access : footprint) {
    access.touch = stores && access.start == output ? Touch::Write : Touch::Read;
  }
  return footprint;
}

}  // namespace streamscope::races
