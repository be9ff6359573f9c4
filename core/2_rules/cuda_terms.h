#pragma once

#include <cstdint>

#include "core/1_base/enum_names.h"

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

enum class CopyDirection : std::uint8_t {
  Unknown,
  HostToDevice,
  DeviceToHost,
  DeviceToDevice,
  HostToHost,
  Peer,
};
constexpr auto enumNames(CopyDirection /*tag*/) {
  return makeNames("unknown", "host_to_device", "device_to_host", "device_to_device",
                   "host_to_host", "peer");
}

/// What an operation does to some memory.
enum class Touch : std::uint8_t {
  Read,
  Write,
  Update,  ///< An atomic operation, or the setting of a flag.
  Poll,    ///< The reading of a flag.
  Free,    ///< In the order of a stream.
};
constexpr auto enumNames(Touch /*tag*/) {
  return makeNames("read", "write", "update", "poll", "free");
}

/// Whether two operations that do so to one byte need an order.
constexpr bool conflict(Touch a, Touch b) {
  return a != Touch::Poll && b != Touch::Poll && (a != b || a == Touch::Write);
}

enum class StreamKind : std::uint8_t { Unknown, Legacy, PerThread, Blocking, NonBlocking };
constexpr auto enumNames(StreamKind /*tag*/) {
  return makeNames("unknown", "legacy", "per_thread", "blocking", "non_blocking");
}

}  // namespace streamscope
