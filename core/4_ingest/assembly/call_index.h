#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/1_base/sort.h"
#include "core/3_trace/trace.h"

namespace streamscope {

/// Finds a process's calls by their correlation ids, in O(log n) and eight bytes a call.
class CallIndex {
 public:
  CallIndex() = default;
  explicit CallIndex(const Table<Call>& calls) {
    entries_.reserve(calls.size());
    for (const CallId id : calls.ids()) {
      if (const std::uint32_t correlation = calls[id].correlation; correlation != 0) {
        entries_.emplace_back(correlation, id);
      }
    }
    sortMostlySorted(entries_);
  }

  CallId operator[](std::uint32_t correlation) const {
    const auto found = cursor_.lowerBound(entries_, correlation, &Entry::first);
    return found != entries_.end() && found->first == correlation ? found->second : CallId();
  }

  /// The call with the next smaller id, if there is any.
  [[nodiscard]] CallId lastBefore(std::uint32_t correlation) const {
    const auto found = std::ranges::lower_bound(entries_, correlation, {}, &Entry::first);
    return found == entries_.begin() ? CallId() : std::prev(found)->second;
  }

 private:
  using Entry = std::pair<std::uint32_t, CallId>;
  std::vector<Entry> entries_;
  mutable SearchCursor cursor_;
};

}  // namespace streamscope
