#pragma once

#include <cstddef>
#include <cstdint>

#include <sys/uio.h>
#include <unistd.h>

namespace streamscope::recorder {

using Address = std::uintptr_t;

inline void* pointerTo(Address address) {
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

/// Copies memory that another thread can free at any moment. The kernel does the reading, so a bad
/// address gives false instead of a crash.
inline bool guardedRead(Address from, void* to, std::size_t bytes) {
  const iovec local{to, bytes};
  const iovec remote{pointerTo(from), bytes};
  return ::process_vm_readv(::getpid(), &local, 1, &remote, 1, 0) == static_cast<ssize_t>(bytes);
}

}  // namespace streamscope::recorder
