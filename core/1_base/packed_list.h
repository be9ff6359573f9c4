#pragma once

#include <array>
#include <bit>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <memory>
#include <memory_resource>
#include <ranges>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/1_base/packed_value.h"

namespace streamscope {

/// How one field is kept in the rows of a block: zero as zero, and any other number as its distance
/// from `base`, in as few bytes as the block needs.
struct PackedField {
  std::uint64_t base = 0;
  std::uint64_t mask = 0;
  std::uint8_t offset = 0;  ///< Within a row.
  std::uint8_t width = 0;

  [[nodiscard]] std::size_t end() const { return std::size_t{offset} + width; }

  [[nodiscard, gnu::always_inline]] std::uint64_t in(const std::byte* row) const {
    std::uint64_t word = 0;
    std::memcpy(&word, row + offset, sizeof word);
    word &= mask;
    return word == 0 ? 0 : base + word;
  }

  static_assert(std::endian::native == std::endian::little);
};

/// Lays out `fields` for `numbers`, which has a row after a row, and returns the packed rows.
const std::byte* packBlock(std::span<const std::uint64_t> numbers, std::span<PackedField> fields,
                           std::pmr::memory_resource& memory);

/// A list that only grows, of rows that are like their neighbours, as times and indices in order
/// are. It takes about a third of a vector's memory, and never copies itself to grow. Rows come out
/// by value; once inlined, only the members that are used are unpacked.
///
/// A row is a number, or lists all its members: `static auto fields(auto& row)` returns a
/// `std::tie` of them. They can be integers, enumerators, indices and floats.
template <class Row>
class PackedList {
 public:
  class Iterator {
   public:
    using value_type = Row;
    using difference_type = std::ptrdiff_t;
    using iterator_category = std::random_access_iterator_tag;

    Iterator() = default;
    Iterator(const PackedList* list, std::size_t at) : list_(list), at_(at) {}

    [[gnu::always_inline]] Row operator*() const { return (*list_)[at_]; }
    [[gnu::always_inline]] Row operator[](difference_type n) const { return *(*this + n); }

    Iterator& operator+=(difference_type n) { return *this = *this + n; }
    Iterator& operator-=(difference_type n) { return *this += -n; }
    Iterator& operator++() { return *this += 1; }
    Iterator& operator--() { return *this -= 1; }
    Iterator operator++(int) { return std::exchange(*this, *this + 1); }
    Iterator operator--(int) { return std::exchange(*this, *this - 1); }
    friend Iterator operator+(Iterator it, difference_type n) { return {it.list_, it.at_ + n}; }
    friend Iterator operator+(difference_type n, Iterator it) { return it + n; }
    friend Iterator operator-(Iterator it, difference_type n) { return it + -n; }
    friend difference_type operator-(Iterator a, Iterator b) {
      return static_cast<difference_type>(a.at_ - b.at_);
    }
    bool operator==(const Iterator& other) const { return at_ == other.at_; }
    auto operator<=>(const Iterator& other) const { return at_ <=> other.at_; }

   private:
    const PackedList* list_ = nullptr;
    std::size_t at_ = 0;
  };
  using Span = std::ranges::subrange<Iterator>;

  [[nodiscard]] std::size_t size() const { return packed_ + loose_.size(); }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] Iterator begin() const { return {this, 0}; }
  [[nodiscard]] Iterator end() const { return {this, size()}; }
  [[nodiscard]] Span span(std::size_t first, std::size_t end) const {
    return {Iterator(this, first), Iterator(this, end)};
  }

  [[gnu::always_inline]] Row operator[](std::size_t at) const {
    if (at >= packed_) {
      return loose_[at - packed_];
    }
    const Block& block = blocks_[at / kRowsInABlock];
    return unpack(block, block.rows + at % kRowsInABlock * block.stride,
                  std::make_index_sequence<kFields>());
  }

  void add(const Row& row) {
    loose_.push_back(row);
    if (loose_.size() == kRowsInABlock) {
      packLoose();
    }
  }

 private:
  [[gnu::always_inline]] static auto fieldsOf(Row& row) {
    if constexpr (std::is_class_v<Row>) {
      return Row::fields(row);
    } else {
      return std::tie(row);
    }
  }

  static constexpr std::size_t kRowsInABlock = 128;
  static constexpr std::size_t kFields =
      std::tuple_size_v<decltype(fieldsOf(std::declval<Row&>()))>;

  struct Block {
    const std::byte* rows = nullptr;
    std::size_t stride = 0;
    std::array<PackedField, kFields> fields;
  };

  template <class T>
  [[gnu::always_inline]] static void assign(T& value, std::uint64_t number) {
    value = fromPacked<T>(number);
  }

  template <std::size_t... I>
  [[gnu::always_inline]] static Row unpack(const Block& block, const std::byte* bytes,
                                           std::index_sequence<I...> /*all*/) {
    Row row{};
    (assign(std::get<I>(fieldsOf(row)), std::get<I>(block.fields).in(bytes)), ...);
    return row;
  }

  void packLoose() {
    std::array<std::uint64_t, kRowsInABlock * kFields> numbers;
    auto next = numbers.begin();
    for (Row& row : loose_) {
      std::apply([&](auto... field) { ((*next++ = toPacked(field)), ...); }, fieldsOf(row));
    }
    if (!memory_) {
      memory_ = std::make_unique<std::pmr::monotonic_buffer_resource>();
    }
    Block& block = blocks_.emplace_back();
    block.rows = packBlock(numbers, block.fields, *memory_);
    block.stride = block.fields.back().end();
    packed_ += kRowsInABlock;
    loose_.clear();
  }

  std::unique_ptr<std::pmr::memory_resource> memory_;
  std::vector<Block> blocks_;
  std::size_t packed_ = 0;  ///< The rows in those.
  std::vector<Row> loose_;  ///< The rest, which are too few for a block.
};

}  // namespace streamscope
