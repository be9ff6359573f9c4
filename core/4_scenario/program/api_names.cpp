#include "core/4_scenario/program/api_names.h"

#include <array>

#include "core/1_base/overloaded.h"

namespace streamscope {
namespace {

using namespace program;
using Name = std::string_view;

/// `names` has the 1D Async call, the 1D plain one, and then the same in 2D.
Name byForm(const std::array<Name, 4>& names, const Region& region, bool plain) {
  return names.at((region.is2D() ? 2 : 0) + (plain ? 1 : 0));
}

Name allocatorOf(Memory memory) {
  switch (memory) {
    case Memory::Pinned:
      return "cudaMallocHost";
    case Memory::Mapped:
      return "cudaHostAlloc";
    case Memory::Managed:
      return "cudaMallocManaged";
    case Memory::Device:
      return "cudaMalloc";
    default:
      return "malloc";
  }
}

Name deallocatorOf(Memory memory) {
  if (memory == Memory::Pageable) {
    return "free";
  }
  return isHostMemory(memory) ? "cudaFreeHost" : "cudaFree";
}

Name syncOf(const Sync& sync, bool hasStream) {
  if (sync.event) {
    return "cudaEventSynchronize";
  }
  return hasStream ? "cudaStreamSynchronize" : "cudaDeviceSynchronize";
}

}  // namespace

std::string_view apiNameOf(const program::Call& call, const Program& program) {
  const bool hasStream = static_cast<bool>(call.stream);
  return std::visit(
      Overloaded{
          [](const Kernel&) -> Name { return "cudaLaunchKernel"; },
          [](const Copy& copy) {
            return byForm({"cudaMemcpyAsync", "cudaMemcpy", "cudaMemcpy2DAsync", "cudaMemcpy2D"},
                          copy.from, copy.plain);
          },
          [](const Memset& fill) {
            return byForm({"cudaMemsetAsync", "cudaMemset", "cudaMemset2DAsync", "cudaMemset2D"},
                          fill.to, fill.plain);
          },
          [](const Callback& callback) -> Name {
            return callback.addCallback ? "cudaStreamAddCallback" : "cudaLaunchHostFunc";
          },
          [](const Record&) -> Name { return "cudaEventRecord"; },
          [](const Wait&) -> Name { return "cudaStreamWaitEvent"; },
          [&](const Sync& sync) { return syncOf(sync, hasStream); },
          [](const Query& query) -> Name {
            return query.event ? "cudaEventQuery" : "cudaStreamQuery";
          },
          [&](const Alloc& alloc) {
            return hasStream ? "cudaMallocAsync" : allocatorOf(program[alloc.buffer].memory);
          },
          [&](const Free& free) {
            return hasStream ? "cudaFreeAsync" : deallocatorOf(program[free.buffer].memory);
          },
          [](const Register&) -> Name { return "cudaHostRegister"; },
          [](const Unregister&) -> Name { return "cudaHostUnregister"; },
          [](const Prefetch&) -> Name { return "cudaMemPrefetchAsync"; },
          [](const Persist&) -> Name { return "cudaStreamSetAttribute"; },
          [](const LaunchGraph&) -> Name { return "cudaGraphLaunch"; },
          [](const OneOf<HostWork, Signal, Await, Fork, Join, StartTimer, StopTimer> auto&) {
            return Name();
          }},
      call.action);
}

}  // namespace streamscope
