#pragma once

#include <map>

#include "core/3_trace/races/footprint.h"

namespace streamscope::races {

/// A value for each of some disjoint ranges of addresses.
template <class Value>
class RangeMap {
 public:
  struct Run {
    Address start = 0;
    Address end = 0;
    Value value;
  };

  /// In place of whatever those addresses had.
  void set(Address start, Address end, Value value) {
    if (const auto same = runs_.find(end); same != runs_.end() && same->second.start == start) {
      same->second.value = std::move(value);
      return;
    }
    erase(start, end);
    if (start < end) {
      runs_.emplace(end, Run{start, end, std::move(value)});
    }
  }

  void erase(Address start, Address end) {
    for (auto next = runs_.upper_bound(start); next != runs_.end() && next->second.start < end;) {
      Run& run = next->second;
      if (run.start < start) {
        runs_.emplace_hint(next, start, Run{run.start, start, run.value});
      }
      run.start = end;
      next = run.end > end ? runs_.end() : runs_.erase(next);
    }
  }

  /// Null if the address has no value.
  [[nodiscard]] const Run* find(Address address) const {
    const auto next = runs_.upper_bound(address);
    return next != runs_.end() && next->second.start <= address ? &next->second : nullptr;
  }

  void forEachIn(Address start, Address end, const auto& visit) const {
    for (auto next = runs_.upper_bound(start); next != runs_.end() && next->second.start < end;
         ++next) {
      visit(next->second);
    }
  }

 private:
  std::map<Address, Run> runs_;  ///< By their ends.
};

}  // namespace streamscope::races
