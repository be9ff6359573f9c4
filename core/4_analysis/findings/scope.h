#pragma once

#include <algorithm>

#include "core/4_analysis/findings/finding.h"
#include "core/4_analysis/loop/loop.h"

namespace streamscope::detect {

/// Some rows of a list, for a range-based `for`: those of one stretch, or all the others. `Read`
/// gives the item of a row.
template <class Read>
struct Rows {
  std::size_t first = 0;
  std::size_t last = 0;  ///< The row after the last.
  std::size_t gapStart = 0;
  std::size_t gapEnd = 0;
  Read read;

  struct Iterator {
    const Rows* rows;
    std::size_t row;

    [[gnu::always_inline]] auto operator*() const { return rows->read(row); }
    void operator++() { row = rows->skipGap(row + 1); }
    bool operator==(const Iterator&) const = default;
  };

  [[nodiscard]] std::size_t skipGap(std::size_t row) const {
    return row == gapStart ? gapEnd : row;
  }
  [[nodiscard]] Iterator begin() const { return {this, skipGap(first)}; }
  [[nodiscard]] Iterator end() const { return {this, last}; }
};

/// The calls, operations and waits of one phase of a trace.
class Scope {
  template <class Read>
  [[nodiscard]] Rows<Read> rows(std::size_t size, std::size_t from, std::size_t to,
                                Read read) const {
    return isSteady() ? Rows<Read>{from, to, 0, 0, read} : Rows<Read>{0, size, from, to, read};
  }

  [[nodiscard]] auto waitsIn(const PackedList<Wait>& list, std::size_t from, std::size_t to) const {
    return rows(
        list.size(), from,
        to, [&list](std::size_t row) __attribute__((always_inline)) { return list[row]; });
  }

 public:
  /// The whole of a trace with no loop.
  Scope(const Trace& trace, const Waits& waits) : trace_(trace), waits_(waits) {}

  Scope(const Trace& trace, const Waits& waits, const Loop& loop, Phase phase)
      : trace_(trace),
        waits_(waits),
        phase_(phase),
        iterations_(phase == Phase::Steady ? loop.count() : 1),
        from_(loop.cuts[loop.first]),
        to_(loop.cuts[loop.end]) {}

  [[nodiscard]] Phase phase() const { return phase_; }
  [[nodiscard]] bool isSteady() const { return phase_ == Phase::Steady; }

  /// 1 outside the steady state.
  [[nodiscard]] std::size_t iterations() const { return iterations_; }

  [[nodiscard]] bool has(OpId id) const { return holds(from_.ops, id.value(), to_.ops); }
  [[nodiscard]] bool has(CallId id) const { return holds(from_.calls, id.value(), to_.calls); }
  [[nodiscard]] bool has(Nanos time) const { return holds(from_.time, time, to_.time); }

  [[nodiscard]] auto ops() const {
    return rows(trace_.ops.size(), from_.ops, to_.ops, [](std::size_t row) { return OpId(row); });
  }

  [[nodiscard]] auto calls() const {
    return rows(trace_.calls.size(), from_.calls, to_.calls,
                [](std::size_t row) { return CallId(row); });
  }

  [[nodiscard]] auto waitsOfOps() const {
    return waitsIn(waits_.ofOps, waits_.firstOfOp[from_.ops], waits_.firstOfOp[to_.ops]);
  }

  [[nodiscard]] auto waitsOfCalls() const {
    const PackedList<Wait>& all = waits_.ofCalls;
    const auto firstOf = [&](std::uint32_t call) {
      return std::ranges::lower_bound(all, call, {}, [](Wait wait) { return wait.waiter; }) -
             all.begin();
    };
    return waitsIn(all, firstOf(from_.calls), firstOf(to_.calls));
  }

 private:
  [[nodiscard]] bool holds(Nanos from, Nanos at, Nanos to) const {
    return (from <= at && at < to) == isSteady();
  }

  const Trace& trace_;
  const Waits& waits_;
  Phase phase_ = Phase::Whole;
  std::size_t iterations_ = 1;
  /// The steady state. With no loop it is empty, so that the whole is all that lies outside it.
  Loop::Cut from_;
  Loop::Cut to_;
};

}  // namespace streamscope::detect
