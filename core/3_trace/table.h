#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/1_base/index.h"
#include "core/1_base/packed_column.h"

namespace streamscope {

/// Names one member of a table's row. A row lists its members once, in `static columns()`, and its
/// storage, its place in trace files and JSON, and its validation follow from that list.
template <class Row, class T>
struct Column {
  using Type = T;
  constexpr Column(std::string_view columnName, T Row::*rowMember)
      : name(columnName), member(rowMember) {}

  std::string_view name;
  T Row::*member;
};

/// Calls `visit(name, member)` for each column of `row`.
template <class Row, class Visit>
void forEachField(Row& row, const Visit& visit) {
  std::apply([&](const auto&... column) { (visit(column.name, row.*column.member), ...); },
             std::remove_const_t<Row>::columns());
}

/// Rows stored by column, and packed. Rows go in and come out by value; once inlined, reading one
/// member of `table[id]` touches only that column.
template <class Row>
class Table {
  static constexpr auto kColumns = Row::columns();
  using Positions = std::make_index_sequence<std::tuple_size_v<decltype(kColumns)>>;

  template <class... Columns>
  static std::tuple<PackedColumn<typename Columns::Type>...> storageFor(std::tuple<Columns...>);

 public:
  /// For loops that need the rows but not their ids.
  struct Iterator {
    using value_type = Row;
    using difference_type = std::ptrdiff_t;

    const Table* table = nullptr;
    std::size_t position = 0;

    [[gnu::always_inline]] Row operator*() const { return (*table)[Index<Row>(position)]; }
    Iterator& operator++() { return *this = {table, position + 1}; }
    Iterator operator++(int) { return {table, position++}; }
    bool operator==(const Iterator& other) const { return position == other.position; }
  };

  [[nodiscard]] Iterator begin() const { return {this, 0}; }
  [[nodiscard]] Iterator end() const { return {this, size()}; }
  [[nodiscard]] std::size_t size() const { return std::get<0>(storage_).size(); }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] Indices<Row> ids() const { return Indices<Row>(size()); }

  [[gnu::always_inline]] Row operator[](Index<Row> id) const { return gather(id, Positions()); }

  /// None if no row is wanted.
  [[nodiscard]] Index<Row> firstWhere(const auto& isWanted) const {
    for (const Index<Row> id : ids()) {
      if (isWanted((*this)[id])) {
        return id;
      }
    }
    return {};
  }

  [[nodiscard]] std::vector<Index<Row>> idsWhere(const auto& isWanted) const {
    std::vector<Index<Row>> wanted;
    for (const Index<Row> id : ids()) {
      if (isWanted((*this)[id])) {
        wanted.push_back(id);
      }
    }
    return wanted;
  }

  Index<Row> add(const Row& row) {
    forEachColumn([&](auto column, auto& values) { values.add(row.*column.member); });
    return Index<Row>(size() - 1);
  }

  void set(Index<Row> id, const Row& row) {
    forEachColumn([&](auto column, auto& values) { values.set(id.value(), row.*column.member); });
  }

  /// Changes one cell without touching the other columns: `ops.set<&Op::end>(id, now)`.
  template <auto Member>
  void set(Index<Row> id, std::remove_cvref_t<decltype(Row().*Member)> value) {
    std::get<columnOf<Member>()>(storage_).set(id.value(), value);
  }

  void reserve(std::size_t rows) {
    forEachColumn([&](auto /*column*/, auto& values) { values.reserve(rows); });
  }

  /// Those that stay are numbered afresh.
  template <class Keep>
  void keepIf(const Keep& keep) {
    Table kept;
    for (const Index<Row> id : ids()) {
      if (keep((*this)[id])) {
        kept.add((*this)[id]);
      }
    }
    *this = std::move(kept);
  }

  /// Adds blank rows, if it has fewer.
  void growTo(std::size_t rows) {
    const std::size_t more = rows - std::min(rows, size());
    forEachColumn([&](auto /*column*/, auto& values) { values.addMany(nullptr, more); });
  }

  /// Calls `visit(column, values)` for each column, with `values` its `PackedColumn`.
  template <class Visit>
  void forEachColumn(const Visit& visit) {
    zip(storage_, visit, Positions());
  }
  template <class Visit>
  void forEachColumn(const Visit& visit) const {
    zip(storage_, visit, Positions());
  }

 private:
  template <auto Member, std::size_t I = 0>
  static constexpr std::size_t columnOf() {
    // Members of different types cannot be compared at all.
    if constexpr (requires { requires std::get<I>(kColumns).member == Member; }) {
      return I;
    } else {
      return columnOf<Member, I + 1>();
    }
  }

  template <std::size_t... I>
  [[nodiscard, gnu::always_inline]] Row gather(Index<Row> id,
                                               std::index_sequence<I...> /*all*/) const {
    Row row;
    ((row.*std::get<I>(kColumns).member = std::get<I>(storage_)[id.value()]), ...);
    return row;
  }

  template <class Storage, class Visit, std::size_t... I>
  static void zip(Storage& storage, const Visit& visit, std::index_sequence<I...> /*all*/) {
    (visit(std::get<I>(kColumns), std::get<I>(storage)), ...);
  }

  decltype(storageFor(kColumns)) storage_;
};

}  // namespace streamscope
