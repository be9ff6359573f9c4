#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <numeric>
#include <ranges>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/1_base/packed_column.h"

namespace streamscope {

/// A list that only grows, of rows that are like their neighbours, as times and indices in order
/// are. Each field is a `PackedNumbers` of distances from the least value in a block of rows, with
/// zero kept as zero. That takes about a third of a vector's memory. Rows come out by value; once
/// inlined, only the members that are used are unpacked.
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
  [[nodiscard]] std::size_t bytesPerRow() const {
    return std::transform_reduce(
        distances_.begin(), distances_.end(), std::size_t{0}, std::plus(),
        [](const PackedNumbers& field) { return std::bit_width(field.bound()) / 8; });
  }
  [[nodiscard]] Iterator begin() const { return {this, 0}; }
  [[nodiscard]] Iterator end() const { return {this, size()}; }
  [[nodiscard]] Span span(std::size_t first, std::size_t end) const {
    return {Iterator(this, first), Iterator(this, end)};
  }

  [[gnu::always_inline]] Row operator[](std::size_t at) const {
    if (at >= packed_) {
      return loose_[at - packed_];
    }
    return unpack(at, std::make_index_sequence<kFields>());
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

  /// `kFields` is not yet known where a list is a member of the class in which its row is declared.
  static constexpr std::size_t kMostFields = 8;
  struct Numbers : std::array<std::uint64_t, kFields> {
    static_assert(kFields <= kMostFields);
  };

  template <class T>
  [[gnu::always_inline]] static void assign(T& value, std::uint64_t base, std::uint64_t distance) {
    value = fromPacked<T>(distance == 0 ? 0 : base + distance);
  }

  template <std::size_t... I>
  [[nodiscard, gnu::always_inline]] Row unpack(std::size_t at,
                                               std::index_sequence<I...> /*all*/) const {
    const Numbers& bases = bases_[at / kRowsInABlock];
    Row row{};
    (assign(std::get<I>(fieldsOf(row)), std::get<I>(bases), std::get<I>(distances_)[at]), ...);
    return row;
  }

  void packLoose() {
    std::array<Numbers, kRowsInABlock> rows;
    std::ranges::transform(loose_, rows.begin(), [](Row& row) {
      return std::apply([](auto... field) { return Numbers{{toPacked(field)...}}; }, fieldsOf(row));
    });
    Numbers& bases = bases_.emplace_back();
    for (std::size_t field = 0; field < kFields; ++field) {
      std::uint64_t base = ~std::uint64_t{0};
      for (const Numbers& row : rows) {
        base = std::min(base, row[field] - 1);  // Zero wraps round, and so is never the least.
      }
      bases[field] = base;
      distances_[field].addMany(kRowsInABlock, [&](std::size_t at) {
        return rows[at][field] == 0 ? 0 : rows[at][field] - base;
      });
    }
    packed_ += kRowsInABlock;
    loose_.clear();
  }

  std::array<PackedNumbers, kMostFields> distances_;
  std::vector<Numbers> bases_;  ///< One for each block.
  std::size_t packed_ = 0;      ///< The number of rows in blocks.
  std::vector<Row> loose_;      ///< The last rows, which are too few for a block.
};

}  // namespace streamscope
