#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <vector>

#include <cuda_runtime_api.h>

#include "core/scenario/program.h"

namespace streamscope {

using Allocation = std::unique_ptr<std::byte, void (*)(void*)>;

/// Allocates a buffer. Throws an `Error` that names it.
Allocation allocate(const program::Buffer& buffer);

/// A program's streams, events and buffers on the current GPU. Buffers start as zeros, with every
/// page touched, so that no run pays for faulting them in.
class Resources {
 public:
  /// Throws `Error`; before it allocates anything, if the buffers plainly cannot fit.
  explicit Resources(const Program& program);

  [[nodiscard]] cudaStream_t stream(Index<program::Stream> id) const {
    return streams_[id.value()].get();
  }
  [[nodiscard]] cudaEvent_t event(Index<program::Event> id) const {
    return events_[id.value()].get();
  }
  /// With unified addressing, one address serves the host and the GPU.
  [[nodiscard]] std::byte* address(const program::Region& region) const {
    return buffers_[region.buffer.value()].get() + region.offset;
  }

  /// Brings the pages of managed buffers back to the host, so that all runs start alike.
  void returnManagedPages() const;

 private:
  template <class Handle>
  using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cudaError_t (*)(Handle)>;

  static Owned<cudaStream_t> create(const program::Stream& stream);

  const Program& program_;
  std::vector<Owned<cudaStream_t>> streams_;
  std::vector<Owned<cudaEvent_t>> events_;
  std::vector<Allocation> buffers_;
};

}  // namespace streamscope
