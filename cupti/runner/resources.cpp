#include "cupti/runner/resources.h"

#include <algorithm>
#include <new>

#include <unistd.h>

#include "cupti/runner/cuda_check.h"

namespace streamscope {
namespace {

Bytes pageSize() {
  return ::sysconf(_SC_PAGESIZE);
}

/// Linux grants more pageable memory than it has, and CUDA more managed memory; touching it then
/// kills the process or stalls the GPU. So the sums are checked first.
void checkBuffersFit(const Program& program) {
  std::size_t freeOnGpu = 0;
  std::size_t totalOnGpu = 0;
  check(cudaMemGetInfo(&freeOnGpu, &totalOnGpu), "start CUDA on the GPU");
  const Bytes onHost = ::sysconf(_SC_PHYS_PAGES) * pageSize();

  const auto checkSide = [&](Bytes room, std::string_view whatRoom, auto countsHere) {
    Bytes used = 0;
    for (const program::Buffer& buffer : program.buffers) {
      used += countsHere(buffer.memory) ? buffer.size : 0;
      if (used > room) {
        throw Error(Fault::Machine,
                    fmt::format("out of memory: with '{}' ({}, {}) the buffers need {}, but {} is "
                                "{}; make them smaller",
                                buffer.name, formatBytes(buffer.size), nameOf(buffer.memory),
                                formatBytes(used), whatRoom, formatBytes(room)));
      }
    }
  };
  checkSide(freeOnGpu, "the GPU's free memory",
            [](Memory memory) { return memory == Memory::Device || memory == Memory::Managed; });
  checkSide(onHost, "the host's memory", [](Memory memory) { return memory != Memory::Device; });
}

}  // namespace

Allocation allocate(const program::Buffer& buffer) {
  void* address = nullptr;
  cudaError_t status = cudaSuccess;
  void (*release)(void*) = [](void* memory) { cudaFree(memory); };
  if (buffer.memory == Memory::Device) {
    status = cudaMalloc(&address, buffer.size);
  } else if (buffer.memory == Memory::Managed) {
    status = cudaMallocManaged(&address, buffer.size);
  } else if (buffer.memory == Memory::Pageable) {
    address = ::operator new(buffer.size, std::nothrow);
    status = address == nullptr ? cudaErrorMemoryAllocation : cudaSuccess;
    release = [](void* memory) { ::operator delete(memory); };
  } else {
    status = cudaHostAlloc(&address, buffer.size,
                           buffer.memory == Memory::Mapped ? cudaHostAllocMapped : 0);
    release = [](void* memory) { cudaFreeHost(memory); };
  }
  check(status, fmt::format("allocate {} of {} memory for '{}'", formatBytes(buffer.size),
                            nameOf(buffer.memory), buffer.name));

  Allocation allocation(static_cast<std::byte*>(address), release);
  if (buffer.memory == Memory::Device) {
    check(cudaMemset(address, 0, buffer.size), "clear a buffer");
  } else {
    std::fill_n(allocation.get(), buffer.size, std::byte{0});
  }
  return allocation;
}

Resources::Resources(const Program& program) : program_(program) {
  checkBuffersFit(program);
  for (const program::Stream& stream : program.streams) {
    streams_.push_back(create(stream));
  }
  for (const program::Event& event : program.events) {
    cudaEvent_t handle = nullptr;
    check(cudaEventCreateWithFlags(&handle, event.timing ? 0 : cudaEventDisableTiming),
          "create an event");
    events_.emplace_back(handle, cudaEventDestroy);
  }
  for (const program::Buffer& buffer : program.buffers) {
    buffers_.push_back(allocate(buffer));
  }
  check(cudaDeviceSynchronize(), "clear the buffers");
}

Resources::Owned<cudaStream_t> Resources::create(const program::Stream& stream) {
  if (stream.kind == StreamKind::Legacy || stream.kind == StreamKind::PerThread) {
    return {stream.kind == StreamKind::Legacy ? cudaStreamLegacy : cudaStreamPerThread,
            [](cudaStream_t /*builtIn*/) { return cudaSuccess; }};
  }
  cudaStream_t handle = nullptr;
  const unsigned flags = stream.kind == StreamKind::NonBlocking ? cudaStreamNonBlocking : 0;
  check(cudaStreamCreateWithPriority(&handle, flags, stream.priority), "create a stream");
  return {handle, cudaStreamDestroy};
}

void Resources::returnManagedPages() const {
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    if (program_.buffers[i].memory == Memory::Managed) {
      volatile std::byte* const bytes = buffers_[i].get();
      for (Bytes offset = 0; offset < program_.buffers[i].size; offset += pageSize()) {
        const std::byte value = bytes[offset];
        bytes[offset] = value;
      }
    }
  }
}

}  // namespace streamscope
