#pragma once

#include <cstdint>
#include <span>

#include "cupti/tracer/activity.h"

namespace streamscope {

/// Adds the records in one of CUPTI's completed buffers to `records`, and skips kinds that it does
/// not use. Call it before the buffer is reused: records hold pointers. It needs no GPU.
void decodeBuffer(std::span<std::uint8_t> buffer, activity::Records& records);

}  // namespace streamscope
