#pragma once

#include <cstdint>

#include "core/base/enum_names.h"

// The CUDA notions that scenarios and traces share. Trace files store the numbers, and scenarios
// and JSON the names: only add to them, at the end.
namespace streamscope {

enum class Memory : std::uint8_t { Unknown, Pageable, Pinned, Mapped, Managed, Device };
constexpr auto enumNames(Memory /*tag*/) {
  return makeNames("unknown", "pageable", "pinned", "mapped", "managed", "device");
}

constexpr bool isHostMemory(Memory memory) {
  return memory == Memory::Pageable || memory == Memory::Pinned || memory == Memory::Mapped;
}

/// Of hardware queues, as CUDA_DEVICE_MAX_CONNECTIONS sets them.
inline constexpr std::uint32_t kUsualConnections = 8;
inline constexpr std::uint32_t kMostConnections = 32;

enum class StreamKind : std::uint8_t { Unknown, Legacy, PerThread, Blocking, NonBlocking };
constexpr auto enumNames(StreamKind /*tag*/) {
  return makeNames("unknown", "legacy", "per_thread", "blocking", "non_blocking");
}

}  // namespace streamscope
