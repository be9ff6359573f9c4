#include "core/1_base/packed_column.h"

#include <algorithm>
#include <new>
#include <utility>

namespace streamscope {

PackedNumbers::PackedNumbers(const PackedNumbers& other) {
  if (other.size_ > 0) {
    grow(other.size_, other.mask_);
    size_ = other.size_;
    std::memcpy(bytes_.get(), other.bytes_.get(), size_ * width_);
  }
}

void PackedNumbers::swap(PackedNumbers& other) noexcept {
  std::swap(bytes_, other.bytes_);
  std::swap(width_, other.width_);
  std::swap(mask_, other.mask_);
  std::swap(size_, other.size_);
  std::swap(capacity_, other.capacity_);
}

void PackedNumbers::grow(std::size_t count, std::uint64_t largest) {
  constexpr std::size_t kWord = sizeof(std::uint64_t);
  const std::size_t width = (std::bit_width(largest | mask_) + 7) / 8;
  const std::size_t capacity = count > capacity_ ? std::max(count, 2 * capacity_) : capacity_;
  std::byte* const old = bytes_.release();
  auto* const moved = static_cast<std::byte*>(std::realloc(old, capacity * width + kWord));
  bytes_.reset(moved == nullptr ? old : moved);
  if (moved == nullptr) {
    throw std::bad_alloc();
  }
  capacity_ = capacity;
  if (width == width_) {
    return;
  }
  for (std::size_t at = size_; at-- > 0;) {  // Backwards, none is overwritten before it is read.
    const std::uint64_t number = (*this)[at];
    std::memcpy(moved + at * width, &number, width);
  }
  width_ = width;
  mask_ = width == kWord ? ~std::uint64_t{0} : (std::uint64_t{1} << (8 * width)) - 1;
}

}  // namespace streamscope
