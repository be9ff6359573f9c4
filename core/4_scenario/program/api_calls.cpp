#include "core/4_scenario/program/api_calls.h"

#include <array>

#include "core/1_base/overloaded.h"
#include "core/4_scenario/program/copies.h"

namespace streamscope {
namespace {

using namespace program;

/// A function with its row of the table, which is looked up at compile time.
struct Named {
  consteval Named(const char* text) : name(text), function(describeFunction(text)) {}

  std::string_view name;
  CudaFunction function;
};

/// `names` has the 1D Async call, the 1D plain one, and then the same in 2D.
Named byForm(const std::array<Named, 4>& names, const Region& region, bool plain) {
  return names.at((region.is2D() ? 2 : 0) + (plain ? 1 : 0));
}

Named allocatorOf(Memory memory) {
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

Named deallocatorOf(Memory memory) {
  if (memory == Memory::Pageable) {
    return "free";
  }
  return isHostMemory(memory) ? Named("cudaFreeHost") : Named("cudaFree");
}

Named syncOf(const Sync& sync, bool hasStream) {
  if (sync.polls) {
    return sync.event ? Named("cudaEventQuery") : Named("cudaStreamQuery");
  }
  if (sync.event) {
    return "cudaEventSynchronize";
  }
  return hasStream ? Named("cudaStreamSynchronize") : Named("cudaDeviceSynchronize");
}

Named calledBy(const program::Call& call, const Program& program) {
  const bool hasStream = static_cast<bool>(call.stream);
  return std::visit(
      Overloaded{
          [](const Kernel& kernel) {
            return kernel.hasAttributes() ? Named("cudaLaunchKernelExC")
                                          : Named("cudaLaunchKernel");
          },
          [](const Copy& copy) {
            return copy.batch ? Named("cudaMemcpyBatchAsync")
                              : byForm({"cudaMemcpyAsync", "cudaMemcpy", "cudaMemcpy2DAsync",
                                        "cudaMemcpy2D"},
                                       copy.from, copy.plain);
          },
          [](const Memset& fill) {
            return byForm({"cudaMemsetAsync", "cudaMemset", "cudaMemset2DAsync", "cudaMemset2D"},
                          fill.to, fill.plain);
          },
          [](const Callback& callback) -> Named {
            return callback.addCallback ? Named("cudaStreamAddCallback")
                                        : Named("cudaLaunchHostFunc");
          },
          [](const Record&) -> Named { return "cudaEventRecord"; },
          [](const Wait&) -> Named { return "cudaStreamWaitEvent"; },
          [&](const Sync& sync) { return syncOf(sync, hasStream); },
          [](const Query& query) -> Named {
            return query.event ? Named("cudaEventQuery") : Named("cudaStreamQuery");
          },
          [&](const Alloc& alloc) {
            return hasStream ? Named("cudaMallocAsync") : allocatorOf(program[alloc.buffer].memory);
          },
          [&](const Free& free) {
            return hasStream ? Named("cudaFreeAsync") : deallocatorOf(program[free.buffer].memory);
          },
          [](const Register&) -> Named { return "cudaHostRegister"; },
          [](const Unregister&) -> Named { return "cudaHostUnregister"; },
          [](const Prefetch&) -> Named { return "cudaMemPrefetchAsync"; },
          [](const Persist&) -> Named { return "cudaStreamSetAttribute"; },
          [](const LaunchGraph&) -> Named { return "cudaGraphLaunch"; },
          [](const BuildGraph& build) {
            return build.updates ? Named("cudaGraphExecUpdate") : Named("cudaGraphInstantiate");
          },
          [](const WaitValue&) -> Named { return "cuStreamWaitValue32"; },
          [](const WriteValue&) -> Named { return "cuStreamWriteValue32"; },
          [](const OneOf<HostWork, CacheCall, Signal, Await, Fork, Join, StartTimer,
                         StopTimer> auto&) { return Named(""); }},
      call.action);
}

Circumstances circumstancesOf(const program::Call& call, const Program& program) {
  Circumstances circumstances{.launchesBlock = program.settings.launchBlocking};
  if (const auto* copy = call.as<Copy>()) {
    circumstances.direction = directionOf(*copy, program);
    circumstances.from = copy->from.memory;
    circumstances.to = copy->to.memory;
  } else if (const auto* fill = call.as<Memset>()) {
    circumstances.to = fill->to.memory;
  } else if (const auto* release = call.as<Free>()) {
    circumstances.freesPoolMemory = release->isOfPool;
  }
  return circumstances;
}

}  // namespace

std::string_view apiNameOf(const program::Call& call, const Program& program) {
  return calledBy(call, program).name;
}

HostWait hostWaitOf(const program::Call& call, const Program& program, Certainty certainty) {
  return hostWaitOf(calledBy(call, program).function, circumstancesOf(call, program), certainty);
}

}  // namespace streamscope
