#include "cupti/runner/resources.h"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <utility>

#include <unistd.h>

#include "core/4_scenario/codegen/snippets/evict.cuh"
#include "cupti/runner/cuda_check.h"

namespace streamscope {
namespace {

using program::Buffer;

Bytes pageSize() {
  return ::sysconf(_SC_PAGESIZE);
}

/// Linux grants more pageable memory than it has, and CUDA more managed memory; touching it then
/// kills the process or stalls the GPU. So the sums are checked first. Device memory that a step
/// allocates is left out: it may take the place of some that another freed, and it fails cleanly.
void checkBuffersFit(const Program& program) {
  const auto checkSide = [&](Bytes room, std::string_view whatRoom, auto countsHere) {
    Bytes used = 0;
    for (const Buffer& buffer : program.buffers) {
      used += countsHere(buffer) ? buffer.size : 0;
      if (used > room) {
        throw Error(Fault::Machine,
                    "out of memory: with '{}' ({}, {}) the buffers need {}, but {} is "
                    "{}; make them smaller",
                    buffer.name, formatBytes(buffer.size), nameOf(buffer.memory), formatBytes(used),
                    whatRoom, formatBytes(room));
      }
    }
  };
  for (std::uint32_t device = 0; device < program.devices; ++device) {
    useDevice(device);
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "start CUDA on the GPU");
    checkSide(free, "the GPU's free memory", [&](const Buffer& buffer) {
      return buffer.memory == Memory::Managed ||
             (buffer.memory == Memory::Device && buffer.device == device &&
              !buffer.allocatedByStep);
    });
  }
  checkSide(::sysconf(_SC_PHYS_PAGES) * pageSize(), "the host's memory",
            [](const Buffer& buffer) { return buffer.memory != Memory::Device; });
}

cudaError_t allocateUntouched(const Buffer& buffer, void*& address) {
  if (buffer.memory == Memory::Pageable) {  // Whole pages, so that it can be registered.
    const bool found = ::posix_memalign(&address, pageSize(), buffer.size) == 0;
    return found ? cudaSuccess : cudaErrorMemoryAllocation;
  }
  useDevice(buffer.device);
  if (buffer.memory == Memory::Device) {
    return cudaMalloc(&address, buffer.size);
  }
  if (buffer.memory == Memory::Managed) {
    return cudaMallocManaged(&address, buffer.size);
  }
  return buffer.memory == Memory::Mapped ? cudaHostAlloc(&address, buffer.size, cudaHostAllocMapped)
                                         : cudaMallocHost(&address, buffer.size);
}

Allocation::deleter_type deleterOf(Memory memory) {
  if (memory == Memory::Pageable) {
    return std::free;
  }
  if (memory == Memory::Pinned || memory == Memory::Mapped) {
    return [](void* address) { cudaFreeHost(address); };
  }
  return [](void* address) { cudaFree(address); };
}

void returnToHost(volatile std::byte* managed, Bytes size) {
  for (Bytes offset = 0; offset < size; offset += pageSize()) {
    const std::byte value = managed[offset];
    managed[offset] = value;
  }
}

}  // namespace

void useDevice(std::uint32_t device) {
  thread_local std::uint32_t current = 0;
  if (std::exchange(current, device) != device) {
    check(cudaSetDevice(static_cast<int>(device)), "choose a GPU");
  }
}

Allocation allocate(const Buffer& buffer) {
  void* address = nullptr;
  check(allocateUntouched(buffer, address),
        fmt::format("allocate {} of {} memory for '{}'", formatBytes(buffer.size),
                    nameOf(buffer.memory), buffer.name));
  Allocation allocation(static_cast<std::byte*>(address), deleterOf(buffer.memory));
  if (buffer.memory == Memory::Device) {
    check(cudaMemset(address, 0, buffer.size), "clear a buffer");
  } else {
    std::fill_n(allocation.get(), buffer.size, std::byte{0});
  }
  return allocation;
}

Owned<cudaStream_t> createStream(const program::Stream& stream) {
  if (stream.kind == StreamKind::Legacy || stream.kind == StreamKind::PerThread) {
    return {stream.kind == StreamKind::Legacy ? cudaStreamLegacy : cudaStreamPerThread,
            [](cudaStream_t /*builtIn*/) { return cudaSuccess; }};
  }
  useDevice(stream.device);
  cudaStream_t handle = nullptr;
  const unsigned flags = stream.kind == StreamKind::NonBlocking ? cudaStreamNonBlocking : 0;
  check(cudaStreamCreateWithPriority(&handle, flags, stream.priority), "create a stream");
  return {handle, cudaStreamDestroy};
}

Owned<cudaEvent_t> createEvent(const program::Event& event) {
  useDevice(event.device);
  cudaEvent_t handle = nullptr;
  check(cudaEventCreateWithFlags(&handle, event.timing ? 0 : cudaEventDisableTiming),
        "create an event");
  return {handle, cudaEventDestroy};
}

Resources::Resources(const Program& program)
    : program_(&program), buffers_(program.buffers.size()) {
  checkBuffersFit(program);
  for (std::uint32_t device = 0; device < program.devices; ++device) {
    prepareDevice(device);
  }
  createStreams(program);
  std::ranges::transform(program.events, std::back_inserter(events_), createEvent);
  reset();
}

void Resources::createStreams(const Program& program) {
  streams_.clear();
  greenContexts_ = GreenContexts(program);
  for (const program::Stream& stream : program.streams) {
    streams_.push_back(
        stream.greenContext
            ? Owned<cudaStream_t>(greenContexts_.createStream(stream), cudaStreamDestroy)
            : createStream(stream));
  }
}

Resources::~Resources() {
  releaseAll();
}

bool Resources::refit(const Program& program) {
  const bool sameBuffers = program.buffers == program_->buffers;
  const bool sameStreams =
      program.streams == program_->streams && program.greenContexts == program_->greenContexts;
  if (!sameBuffers) {
    releaseAll();
    checkBuffersFit(program);
    buffers_ = std::vector<BufferState>(program.buffers.size());
    used_ = true;
  }
  if (!sameStreams) {
    createStreams(program);
  }
  const bool sameEvents = program.events == program_->events;
  if (!sameEvents) {
    events_.clear();
    std::ranges::transform(program.events, std::back_inserter(events_), createEvent);
  }
  program_ = &program;
  reset();
  return sameBuffers && sameStreams && sameEvents;
}

void Resources::releaseAll() {
  for (const auto id : Indices<Buffer>(buffers_.size())) {
    release(id);
  }
}

void Resources::prepareDevice(std::uint32_t device) const {
  useDevice(device);
  const int self = static_cast<int>(device);
  for (int peer = 0; peer < static_cast<int>(program_->devices); ++peer) {
    int possible = 0;  // If not, CUDA takes peer copies through the host.
    if (peer != self && cudaDeviceCanAccessPeer(&possible, self, peer) == cudaSuccess &&
        possible != 0) {
      check(cudaDeviceEnablePeerAccess(peer, 0), "let one GPU reach another");
    }
  }
  if (hasStreamCall<program::Alloc>(*program_)) {  // Or each sync would empty the warmed-up pool.
    cudaMemPool_t pool = nullptr;
    std::uint64_t keep = std::numeric_limits<std::uint64_t>::max();
    check(cudaDeviceGetDefaultMemPool(&pool, self), "find the GPU's memory pool");
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep),
          "set up the memory pool");
  }
  if (hasStreamCall<program::Persist>(*program_)) {
    const int most = attributeOf(device, cudaDevAttrMaxPersistingL2CacheSize);
    check(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, most), "set aside a part of L2");
  }
}

std::byte* Resources::address(const program::Region& region) const {
  std::byte* const start = buffers_[region.buffer.value()].address;
  if (start == nullptr) {
    throw Error(Fault::Machine,
                "the run was stopped where it uses '{}', which is not allocated then; "
                "'streamscope check' names the steps",
                declared(region.buffer).name);
  }
  return start + region.offset;
}

cudaError_t Resources::allocate(Index<Buffer> id, cudaStream_t stream) {
  void* address = nullptr;
  const cudaError_t status = stream != nullptr
                                 ? cudaMallocAsync(&address, declared(id).size, stream)
                                 : allocateUntouched(declared(id), address);
  buffers_[id.value()].address = static_cast<std::byte*>(address);
  return status;
}

cudaError_t Resources::free(Index<Buffer> id, cudaStream_t stream) {
  std::byte* const start = address({id});
  buffers_[id.value()].address = nullptr;
  if (stream != nullptr) {
    return cudaFreeAsync(start, stream);
  }
  if (declared(id).memory != Memory::Pageable) {
    useDevice(declared(id).device);
  }
  deleterOf(declared(id).memory)(start);
  return cudaSuccess;
}

cudaError_t Resources::setRegistered(Index<Buffer> id, bool registered) {
  buffers_[id.value()].registered = registered;
  return registered ? cudaHostRegister(address({id}), declared(id).size, cudaHostRegisterPortable)
                    : cudaHostUnregister(address({id}));
}

void Resources::release(Index<Buffer> id) {
  BufferState& state = buffers_[id.value()];
  if (state.registered.exchange(false)) {
    cudaHostUnregister(state.address);
  }
  if (std::byte* const start = state.address.exchange(nullptr)) {
    deleterOf(declared(id).memory)(start);
  }
}

bool Resources::reset() {
  if (!std::exchange(used_, false)) {
    return false;
  }
  bool moved = false;
  for (const auto id : Indices<Buffer>(buffers_.size())) {
    const Buffer& buffer = declared(id);
    BufferState& state = buffers_[id.value()];
    if (buffer.allocatedByStep) {
      release(id);
    } else if (state.address == nullptr) {
      state.address = streamscope::allocate(buffer).release();
      moved = true;
    } else if (state.registered) {
      check(setRegistered(id, false), "unregister a buffer");
    } else if (buffer.memory == Memory::Managed) {
      returnToHost(state.address, buffer.size);
    }
    if (isEvictedBetweenRuns(buffer)) {
      evictFromCaches(state.address, buffer.size);
    }
  }
  return moved;
}

}  // namespace streamscope
