#pragma once

#include <unordered_map>

#include "core/1_base/units.h"
#include "core/3_trace/string_pool.h"
#include "core/4_ingest/importers/database.h"

// What many tables of an export of Nsight Systems have in common.

namespace streamscope::nsight {

using Row = Database::Row;

// A global id holds a process's id in its second 24 bits, and a thread's in its first.
inline constexpr std::uint32_t kIdMask = 0xFFFFFF;
inline std::uint32_t pidIn(const Row& row, std::string_view column) {
  return row.number<std::uint64_t>(column) >> 24U & kIdMask;
}
inline std::uint32_t tidOf(const Row& row) {
  return row.number("globalTid") & kIdMask;
}

inline TimeRange timeOf(const Row& row) {
  return {row.number<Nanos>("start"), row.number<Nanos>("end")};
}

/// The table `StringIds`.
class Strings {
 public:
  void add(const Row& row) {
    ids_[row.number<std::int64_t>("id")] = pool_.intern(row.text("value"));
  }

  /// Empty if there is none.
  std::string_view operator[](std::optional<std::int64_t> id) const {
    const auto found = ids_.find(id.value_or(-1));
    return found == ids_.end() ? "" : pool_[found->second];
  }

 private:
  StringPool pool_;
  std::unordered_map<std::int64_t, StringId> ids_;
};

}  // namespace streamscope::nsight
