#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <cupti_activity.h>

#include "core/3_trace/records/records.h"

// These need no GPU. The recorder is built from them too, and so they use no library but CUPTI.
namespace streamscope {

/// Those in one of CUPTI's buffers, up to the first that is incomplete.
std::vector<CUpti_Activity*> recordsIn(std::span<std::uint8_t> buffer);

/// Skips kinds that it does not use. Call it before the buffer is reused: records hold pointers.
void decodeRecord(const CUpti_Activity& record, activity::Records& records);

/// Functions have smaller ids than this, with room for those of versions to come.
inline constexpr CUpti_CallbackId kMostFunctions = 2048;

/// With its version and its suffixes: "cuMemcpy2DAsync_v2_ptsz". Empty if there is none.
std::string_view functionName(CUpti_CallbackDomain domain, CUpti_CallbackId id);

/// A node's id is its graph's in the upper half, and its place in the order of making in the lower.
constexpr std::uint32_t graphOfNode(std::uint64_t id) {
  return static_cast<std::uint32_t>(id >> 32U);
}
constexpr std::uint32_t numberOfNode(std::uint64_t id) {
  return static_cast<std::uint32_t>(id) + 1;
}

}  // namespace streamscope
