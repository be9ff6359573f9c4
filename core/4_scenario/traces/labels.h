#pragma once

#include <string_view>
#include <vector>

#include "core/3_trace/trace.h"
#include "core/4_scenario/program/program.h"

namespace streamscope {

/// The operations with that label, in the order of issue. `name#n` is the nth of them, from 0.
std::vector<OpId> findOps(const Trace& trace, std::string_view reference);

/// Likewise for the calls of a trace of `program`, by their steps' labels.
std::vector<CallId> findCalls(const Trace& trace, const Program& program,
                              std::string_view reference);

/// The call that was made for a position in the program; of several, the one that issued or waited.
CallId findCall(const Trace& trace, CallPosition position);

}  // namespace streamscope
