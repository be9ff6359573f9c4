#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/3_trace/records/records.h"

namespace streamscope {

struct PlacedWork {
  CallId call;             ///< That issued it, if that was traced.
  CallId turn;             ///< Its own call, or else the first call that it comes before.
  std::uint32_t work = 0;  ///< Its position among the records.
};

/// The order in which a trace keeps work: by call, and within a graph's launch by node. Work with
/// no call comes at its own time, or sooner if its stream ran it before work that was issued then.
std::vector<PlacedWork> inOrderOfIssue(std::span<const activity::Work> work,
                                       std::span<const CallId> callsOfWork,
                                       const Table<Call>& calls);

}  // namespace streamscope
