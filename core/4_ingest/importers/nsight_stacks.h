#pragma once

#include <map>

#include "core/4_ingest/assembly/program_trace.h"
#include "core/4_ingest/importers/nsight_rows.h"

namespace streamscope::nsight {

/// Gives the processes, which are by their ids, the stacks that the export has: the call chains and
/// Python backtraces of CUDA calls, and the samples of threads. Native frames have no lines.
void readStacks(Database& database, const Strings& strings,
                std::map<std::uint32_t, ProcessRecords>& processes, TraceInfo& info);

}  // namespace streamscope::nsight
