#pragma once

#include <cstdint>
#include <string_view>

#include "core/3_trace/records/records.h"

// NCCL attaches the arguments of its calls to its NVTX ranges, as structs with numbered schemas.
// Payloads that are not NCCL's own, or are too short, add nothing.
namespace streamscope::activity {

inline constexpr std::string_view kNcclDomain = "NCCL";

struct NcclPayload {
  std::uint64_t schema = 0;
  std::string_view bytes;
};

/// If the payload is of a call that makes or destroys a communicator.
void addCommunicator(const NcclPayload& payload, Records& records);

/// If it is of a call that communicates.
void addCollectiveCall(const NcclPayload& payload, Nanos time, std::uint32_t thread,
                       Records& records);

}  // namespace streamscope::activity
