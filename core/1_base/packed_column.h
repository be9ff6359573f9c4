#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <type_traits>

namespace streamscope {

/// An integer, enumerator, index or float as the number that is packed for it. A default is zero.
template <class T>
constexpr std::uint64_t toPacked(T value) {
  if constexpr (std::is_class_v<T>) {
    return static_cast<std::uint32_t>(value.value() + 1);  // None wraps round to zero.
  } else if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<std::uint32_t>(value);
  } else if constexpr (std::is_same_v<T, bool>) {
    return value ? 1 : 0;
  } else {
    return static_cast<std::make_unsigned_t<T>>(value);
  }
}

template <class T>
[[gnu::always_inline]] constexpr T fromPacked(std::uint64_t number) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<T>(static_cast<std::uint32_t>(number));
  } else {
    return static_cast<T>(std::is_class_v<T> ? number - 1 : number);
  }
}

/// Unsigned numbers, each in as many bytes as the largest needs: none at all while all are zero.
/// Reading one is a load and a mask, with no branch. Writing one that is too large repacks them
/// all, which can happen eight times at most.
class PackedNumbers {
 public:
  PackedNumbers() = default;
  PackedNumbers(const PackedNumbers& other);
  PackedNumbers(PackedNumbers&& other) noexcept { swap(other); }
  PackedNumbers& operator=(PackedNumbers other) noexcept {
    swap(other);
    return *this;
  }
  ~PackedNumbers() = default;

  [[nodiscard]] std::size_t size() const { return size_; }
  /// No number is larger.
  [[nodiscard]] std::uint64_t bound() const { return mask_; }

  [[gnu::always_inline]] std::uint64_t operator[](std::size_t at) const {
    return wordAt(at * width_) & mask_;
  }

  void set(std::size_t at, std::uint64_t number) {
    makeRoom(size_, number);
    putWord(at * width_, (wordAt(at * width_) & ~mask_) | number);
  }

  void add(std::uint64_t number) {
    makeRoom(size_ + 1, number);
    putWord(size_++ * width_, number);
  }

  /// Adds `numberAt(i)` for each i below `count`.
  template <class NumberAt>
  void addMany(std::size_t count, const NumberAt& numberAt) {
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < count; ++i) {
      bits |= numberAt(i);
    }
    makeRoom(size_ + count, bits);
    const std::size_t width = width_;
    std::byte* next = bytes_.get() + size_ * width;
    for (std::size_t i = 0; width > 0 && i < count; ++i, next += width) {
      const std::uint64_t number = numberAt(i);
      std::memcpy(next, &number, sizeof number);
    }
    size_ += count;
  }

  void makeRoom(std::size_t count, std::uint64_t largest) {
    if (count > capacity_ || largest > mask_) [[unlikely]] {
      grow(count, largest);
    }
  }

 private:
  static_assert(std::endian::native == std::endian::little);
  struct Free {
    void operator()(std::byte* bytes) const { std::free(bytes); }
  };

  [[nodiscard, gnu::always_inline]] std::uint64_t wordAt(std::size_t offset) const {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes_.get() + offset, sizeof word);
    return word;
  }
  void putWord(std::size_t offset, std::uint64_t word) {
    std::memcpy(bytes_.get() + offset, &word, sizeof word);
  }
  void grow(std::size_t count, std::uint64_t largest);
  void swap(PackedNumbers& other) noexcept;

  /// With a word to spare at the end. It is grown by `realloc`, which moves a large block without
  /// copying it, and touches none of what is not used yet.
  std::unique_ptr<std::byte, Free> bytes_;
  std::size_t width_ = 0;
  std::uint64_t mask_ = 0;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

/// Integers, enumerators or indices as `PackedNumbers`. Their defaults are all kept as zero, and so
/// a column that a trace has no use for takes no memory.
template <class T>
class PackedColumn {
 public:
  [[nodiscard]] std::size_t size() const { return numbers_.size(); }
  [[gnu::always_inline]] T operator[](std::size_t at) const { return fromPacked<T>(numbers_[at]); }
  [[nodiscard]] T back() const { return (*this)[size() - 1]; }
  /// Whether none has ever been anything but the default.
  [[nodiscard]] bool isBlank() const { return numbers_.bound() == 0; }

  void set(std::size_t at, T value) { numbers_.set(at, toPacked(value)); }
  void add(T value) { numbers_.add(toPacked(value)); }
  void reserve(std::size_t count) { numbers_.makeRoom(count, 0); }

  /// From an array of `T` at any alignment; defaults if that is null.
  void addMany(const void* values, std::size_t count) {
    if (values == nullptr) {
      return numbers_.addMany(count, [](std::size_t /*at*/) { return std::uint64_t{0}; });
    }
    numbers_.addMany(count, [bytes = static_cast<const std::byte*>(values)](std::size_t at) {
      T value{};
      std::memcpy(static_cast<void*>(&value), bytes + at * sizeof(T), sizeof(T));
      return toPacked(value);
    });
  }

 private:
  PackedNumbers numbers_;
};

}  // namespace streamscope
