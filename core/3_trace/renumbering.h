#pragma once

#include <cstdint>
#include <tuple>
#include <vector>

#include "core/3_trace/trace.h"

namespace streamscope {

/// Where the rows of one trace go in another. Merging and cutting traces differ only in how they
/// fill this in.
class Renumbering {
 public:
  /// At first, every row is left out.
  explicit Renumbering(const Trace& from);

  /// The new id of each row of one table, or none for a row that is left out.
  template <class Row>
  std::vector<Index<Row>>& of() {
    return std::get<std::vector<Index<Row>>>(ids_);
  }
  template <class Row>
  Index<Row> operator[](Index<Row> id) const {
    return id ? std::get<std::vector<Index<Row>>>(ids_)[id.value()] : id;
  }

  /// Puts each row of `from` at its new place, with all its references changed to match. Only the
  /// names that those rows use are copied.
  void copyRows(const Trace& from, Trace& to) const;

  /// These are added to the numbers of graphs and of processes, which are not rows.
  std::uint32_t graphOffset = 0;
  std::uint32_t processOffset = 0;
  /// Whether rows still refer to the steps and the calls of their scenario.
  bool keepsSteps = true;

 private:
  template <class... Rows>
  using IdLists = std::tuple<std::vector<Index<Rows>>...>;

  IdLists<Device, Process, Thread, Stream, StackFrame, Call, Op, Mark, Overhead, Timer, GraphEdge,
          Range, Sample, KeptWait, Collective, Race, CheckedKernel>
      ids_;
};

/// Calls `visit` with each table of `from` and the same table of `to`.
template <class Visit>
void forEachTablePair(const Trace& from, Trace& to, const Visit& visit) {
  forEachTable(from, [&]<class Row>(std::string_view /*name*/, const Table<Row>& source) {
    forEachTable(to, [&]<class Other>(std::string_view /*name*/, Table<Other>& target) {
      if constexpr (std::is_same_v<Row, Other>) {
        visit(source, target);
      }
    });
  });
}

}  // namespace streamscope
