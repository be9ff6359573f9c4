#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <vector>

#include <cuda_runtime_api.h>

#include "core/4_scenario/program/program.h"
#include "cupti/runner/green_contexts.h"

namespace streamscope {

using Allocation = std::unique_ptr<std::byte, void (*)(void*)>;

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cudaError_t (*)(Handle)>;

/// Makes a GPU the calling thread's current one, with no CUDA call if it is already.
void useDevice(std::uint32_t device);

/// Allocates a buffer, and fills it with zeros. Throws an `Error` that names it.
Allocation allocate(const program::Buffer& buffer);

/// For one that is in no green context.
Owned<cudaStream_t> createStream(const program::Stream& stream);
Owned<cudaEvent_t> createEvent(const program::Event& event);

/// A program's streams, events and buffers. Buffers start as zeros, with every page touched, so
/// that no run pays for faulting them in.
class Resources {
 public:
  /// Throws `Error`; before it allocates anything, if the buffers plainly cannot fit.
  explicit Resources(const Program& program);
  Resources(const Resources&) = delete;
  Resources& operator=(const Resources&) = delete;
  ~Resources();

  /// Serves another program from now on, keeping the streams, the events and the buffers where it
  /// declares the same. The old program must still be there. Returns whether all were kept.
  bool refit(const Program& program);

  [[nodiscard]] cudaStream_t stream(Index<program::Stream> id) const {
    return streams_[id.value()].get();
  }
  [[nodiscard]] cudaEvent_t event(Index<program::Event> id) const {
    return events_[id.value()].get();
  }
  /// With unified addressing, one address serves the host and the GPU. Throws `Error` if the
  /// buffer is not allocated.
  [[nodiscard]] std::byte* address(const program::Region& region) const;

  // The steps that change a buffer. With a stream, the first two are stream-ordered.
  cudaError_t allocate(Index<program::Buffer> id, cudaStream_t stream);
  cudaError_t free(Index<program::Buffer> id, cudaStream_t stream);
  cudaError_t setRegistered(Index<program::Buffer> id, bool registered);

  /// Undoes what a run did, so that all runs start alike: managed pages go back to the host,
  /// pageable ones leave the CPU's caches, and buffers are allocated and registered as at first.
  /// Does nothing unless a run has begun since. Returns whether an address has changed.
  bool reset();
  void beginRun() { used_ = true; }

 private:
  struct BufferState {
    std::atomic<std::byte*> address = nullptr;
    std::atomic<bool> registered = false;
  };

  void prepareDevice(std::uint32_t device) const;
  void createStreams(const Program& program);
  void release(Index<program::Buffer> id);
  void releaseAll();
  [[nodiscard]] const program::Buffer& declared(Index<program::Buffer> id) const {
    return (*program_)[id];
  }

  const Program* program_;
  bool used_ = true;
  GreenContexts greenContexts_;
  std::vector<Owned<cudaStream_t>> streams_;
  std::vector<Owned<cudaEvent_t>> events_;
  std::vector<BufferState> buffers_;
};

}  // namespace streamscope
