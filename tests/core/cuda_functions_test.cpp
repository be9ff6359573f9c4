#include "core/2_rules/cuda_functions.h"

#include <gmock/gmock.h>

#include "core/2_rules/host_blocking.h"

namespace streamscope::test {
namespace {

struct KnownFunction {
  std::string_view name;
  Issues issues = Issues::Nothing;
  WaitsFor waitsFor = WaitsFor::Nothing;
  Tells tells = Tells::Nothing;
};

/// Real names, with at least one for each row of the table.
constexpr auto kKnownFunctions = std::to_array<KnownFunction>({
    {"cudaGetDevice_v3020", {}, {}, Tells::Noise},
    {"cudaPeekAtLastError", {}, {}, Tells::Noise},
    {"cuOccupancyMaxPotentialBlockSize", {}, {}, Tells::Noise},
    {"cuCtxPushCurrent_v2", {}, {}, Tells::Noise},
    {"cuCtxFromGreenCtx", {}, {}, Tells::Noise},
    {"__cudaPopCallConfiguration", {}, {}, Tells::Noise},
    {"cudaFuncSetAttribute", {}, {}, Tells::Noise},
    {"cudaEventQuery", {}, {}, Tells::Query},
    {"cuStreamQuery_ptsz", {}, {}, Tells::Query},
    {"cudaStreamBeginCaptureToGraph", {}, {}, Tells::CaptureBegins},
    {"hipStreamEndCapture", {}, {}, Tells::CaptureEnds},
    {"cudaStreamIsCapturing", {}, {}, Tells::Noise},
    {"cuThreadExchangeStreamCaptureMode", {}, {}, Tells::Noise},
    {"cuGraphHostNodeSetParams", {}, {}, Tells::Noise},
    {"cudaGraphAddMemcpyNode"},
    {"cudaGraphAddMemFreeNode"},
    {"cudaStreamCreate"},
    {"cudaGraphLaunch_ptsz_v10000", Issues::Graph},
    {"cuLaunchHostFunc", Issues::Callback},
    {"cudaStreamAddCallback", Issues::Callback},
    {"cudaLaunchKernelExC", Issues::Kernel},
    {"cuLaunchCooperativeKernel", Issues::Kernel},
    {"hipExtModuleLaunchKernel", Issues::Kernel},
    {"cuLaunchGrid", Issues::OtherWork},
    {"cuMemcpyHtoDAsync_v2_ptsz", Issues::Copy},
    {"cudaMemcpyBatchAsync", Issues::Copy},
    {"cuMemsetD32Async", Issues::Memset},
    {"cudaMemPrefetchAsync", Issues::Prefetch},
    {"cuStreamWaitValue64_v2", Issues::ValueWait},
    {"cuStreamWriteValue32_v2", Issues::ValueWrite},
    {"cudaFreeAsync", Issues::OtherWork},
    {"cudaMemcpyToSymbol", Issues::Copy, WaitsFor::OwnWork},
    {"hipMemcpyWithStream", Issues::Copy, WaitsFor::OwnWork},
    {"cudaMemset2D", Issues::Memset, WaitsFor::OwnWork},
    {"cudaMallocHost", {}, {}, Tells::Allocates},
    {"cuMemHostAlloc", {}, {}, Tells::Allocates},
    {"cudaHostRegister", {}, {}, Tells::Allocates},
    {"cuMemCreate", {}, {}, Tells::Allocates},
    {"cudaEventRecordWithFlags", Issues::EventRecord},
    {"cudaStreamWaitEvent", Issues::EventWait},
    {"cuGreenCtxRecordEvent", Issues::EventRecord, {}, Tells::WholeContext},
    {"cuCtxWaitEvent", Issues::EventWait, {}, Tells::WholeContext},
    {"cuEventSynchronize", {}, WaitsFor::Event},
    {"cudaStreamSynchronize", {}, WaitsFor::Stream},
    {"cuCtxSynchronize_v2", {}, WaitsFor::Device},
    {"cudaFreeHost", {}, WaitsFor::DeviceImplicitly},
    {"cuMemHostUnregister", {}, WaitsFor::DeviceImplicitly},
});

TEST(CudaFunctions, DescribeRealNames) {
  for (const KnownFunction& known : kKnownFunctions) {
    const CudaFunction function = describeFunction(known.name);
    EXPECT_TRUE(function.isCuda()) << known.name;
    EXPECT_EQ(std::tie(function.issues, function.waitsFor, function.tells),
              std::tie(known.issues, known.waitsFor, known.tells))
        << known.name;
  }
}

TEST(CudaFunctions, EveryRowIsReachedByARealName) {
  for (const CudaFunction& row : kCudaFunctions) {
    EXPECT_TRUE(std::ranges::any_of(kKnownFunctions,
                                    [&](const KnownFunction& known) {
                                      return describeFunction(known.name).pattern == row.pattern;
                                    }))
        << row.pattern << " has no name in kKnownFunctions, or an earlier row hides it";
  }
}

TEST(CudaFunctions, ALabelThatStartsLikeAFunctionIsNotOne) {
  for (const std::string_view label : {"cut", "current", "customFree", "hippo", "cuda", ""}) {
    EXPECT_FALSE(describeFunction(label).isCuda()) << label;
  }
  EXPECT_EQ(describeFunction("cuLaunchKernel").api, Api::Driver);
  EXPECT_EQ(describeFunction("cudaLaunchKernel").api, Api::Runtime);
}

TEST(HostBlocking, DependsOnTheMemoryAndOnHowSureOneMustBe) {
  using enum HostWait;
  using testing::ElementsAre;
  const auto waits = [](std::string_view name, const Circumstances& call) {
    const CudaFunction function = describeFunction(name);
    return std::array{hostWaitOf(function, call, Certainty::Guaranteed),
                      hostWaitOf(function, call, Certainty::Usual),
                      hostWaitOf(function, call, Certainty::Possible)};
  };
  const Circumstances upload{CopyDirection::HostToDevice, Memory::Pageable, Memory::Device};
  const Circumstances download{CopyDirection::DeviceToHost, Memory::Device, Memory::Pageable};
  const Circumstances pinned{CopyDirection::HostToDevice, Memory::Pinned, Memory::Device};
  const Circumstances onDevice{CopyDirection::DeviceToDevice, Memory::Device, Memory::Device};
  EXPECT_THAT(waits("cudaMemcpy", upload), ElementsAre(EarlierWork, EarlierWork, Completion));
  EXPECT_THAT(waits("cudaMemcpyAsync", upload), ElementsAre(None, None, Completion));
  EXPECT_THAT(waits("cudaMemcpyAsync", download), ElementsAre(None, Completion, Completion));
  EXPECT_THAT(waits("cudaMemcpy", pinned), testing::Each(Completion));
  EXPECT_THAT(waits("cudaMemcpyAsync", pinned), testing::Each(None));
  EXPECT_THAT(waits("cudaMemcpy", onDevice), testing::Each(None));
  EXPECT_THAT(waits("cudaFree", {}), ElementsAre(None, Device, Device));
  EXPECT_THAT(waits("cudaFree", {.freesPoolMemory = true}), testing::Each(None));
  EXPECT_THAT(waits("cudaLaunchKernel", {.launchesBlock = true}), testing::Each(Completion));
  EXPECT_THAT(waits("cudaMemsetAsync", {.launchesBlock = true}),
              ElementsAre(None, Completion, Completion));
}

}  // namespace
}  // namespace streamscope::test
