#pragma once

#include <map>

#include "core/4_ingest/assembly/program_trace.h"
#include "core/4_ingest/importers/database.h"

// What an export of Nsight Systems says of a job.
namespace streamscope::nsight {

/// From a range of NCCL's, whose arguments `nsys export --include-json` gives as `json`.
void addNcclRange(std::string_view name, std::string_view json, Nanos time, std::uint32_t thread,
                  activity::Records& records);

/// From its table of MPI's ranks, or from the environment of the only process that used a GPU.
void readRanks(Database& database, std::map<std::uint32_t, ProcessRecords>& processes);

}  // namespace streamscope::nsight
