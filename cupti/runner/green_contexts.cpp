#include "cupti/runner/green_contexts.h"

#include <map>

#include "cupti/runner/cuda_check.h"

#if CUDART_VERSION >= 12050

#include "core/4_scenario/codegen/snippets/driver.cuh"
#include "core/4_scenario/codegen/snippets/green.cuh"

namespace streamscope {
namespace {

SmGroups groupsOf(std::uint32_t device) {
  SmGroups groups;
  check(groups.split(static_cast<int>(device)),
        "divide this GPU into green contexts, which needs a driver for CUDA 12.5");
  return groups;
}

}  // namespace

GreenContexts::GreenContexts(const Program& program) {
  std::map<std::uint32_t, SmGroups> groups;
  for (const auto& [name, sms, device] : program.greenContexts) {
    if (!groups.contains(device)) {
      groups[device] = groupsOf(device);
    }
    CUgreenCtx context = nullptr;
    check(groups[device].createGreenContext(&context, sms),
          fmt::format("make the green context '{}'", name));
    contexts_.emplace_back(context, [](CUgreenCtx done) { DRIVER(cuGreenCtxDestroy, done); });
  }
}

std::int64_t GreenContexts::smsAvailable(std::uint32_t device) {
  return static_cast<std::int64_t>(groupsOf(device).smsLeft());
}

cudaStream_t GreenContexts::createStream(const program::Stream& stream) const {
  cudaStream_t handle = nullptr;
  check(createGreenStream(&handle,
                          static_cast<CUgreenCtx>(contexts_[stream.greenContext.value()].get()),
                          stream.priority),
        "create a stream in a green context");
  return handle;
}

}  // namespace streamscope

#else

namespace streamscope {

GreenContexts::GreenContexts(const Program& /*program*/) {}

std::int64_t GreenContexts::smsAvailable(std::uint32_t /*device*/) {
  throw Error(Fault::UnsuitedGpu,
              "green contexts need a Streamscope that was built with CUDA 12.5");
}

cudaStream_t GreenContexts::createStream(const program::Stream& /*stream*/) const {
  return nullptr;  // `smsAvailable` has refused the program.
}

}  // namespace streamscope

#endif
