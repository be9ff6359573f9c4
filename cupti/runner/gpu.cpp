#include "cupti/runner/gpu.h"

#include <cstdlib>

#include "core/1_base/environment.h"
#include "core/1_base/installation.h"
#include "core/4_scenario/program/requirements.h"
#include "cupti/runner/cuda_check.h"
#include "cupti/runner/launcher.h"
#include "cupti/tracer/tracer.h"

namespace streamscope {
namespace {

std::uint32_t versionFrom(cudaError_t (*query)(int*)) {
  int version = 0;
  query(&version);
  return version;
}

std::string whyNoGpu(cudaError_t status) {
  const std::uint32_t driver = versionFrom(cudaDriverGetVersion);
  if (driver == 0 || status == cudaErrorStubLibrary) {
    return "no NVIDIA driver is installed";
  }
  if (status == cudaErrorInsufficientDriver) {
    return fmt::format("the NVIDIA driver supports CUDA {}, but this build needs {}",
                       formatCudaVersion(driver), CUDART_VERSION / 1000);
  }
  if (status != cudaErrorNoDevice) {
    return fmt::format("CUDA cannot start ({})", cudaGetErrorString(status));
  }
  return std::getenv("CUDA_VISIBLE_DEVICES") == nullptr
             ? "the NVIDIA driver finds no GPU"
             : fmt::format("no GPU matches CUDA_VISIBLE_DEVICES='{}'",
                           environmentVariable("CUDA_VISIBLE_DEVICES"));
}

}  // namespace

void applySettings(const program::Settings& settings) {
  ::setenv("CUDA_DEVICE_MAX_CONNECTIONS", std::to_string(settings.connections).c_str(), 1);
  ::setenv("CUDA_LAUNCH_BLOCKING", settings.launchBlocking ? "1" : "0", 1);
  ::setenv("CUDA_MODULE_LOADING", "LAZY", 1);
}

Trace describeGpu(std::uint32_t devices) {
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    throw Error(Fault::NoGpu, whyNoGpu(status));
  }
  if (devices > static_cast<std::uint32_t>(count)) {
    throw Error(Fault::UnsuitedGpu, "the scenario needs {} GPUs, but this machine has {}", devices,
                count);
  }

  Trace trace{.info = {.source = SourceKind::Measured,
                       .producer = installation::producer(),
                       .driverVersion = versionFrom(cudaDriverGetVersion),
                       .runtimeVersion = versionFrom(cudaRuntimeGetVersion),
                       .cuptiVersion = Tracer::version()}};
  const auto count32 = [](auto number) { return static_cast<std::uint32_t>(number); };
  for (std::uint32_t device = 0; device < devices; ++device) {
    cudaDeviceProp gpu{};
    check(cudaGetDeviceProperties(&gpu, static_cast<int>(device)), "read the GPU's properties");
    trace.devices.add({.name = trace.strings.intern(std::data(gpu.name)),
                       .ordinal = device,
                       .computeMajor = count32(gpu.major),
                       .computeMinor = count32(gpu.minor),
                       .multiprocessors = count32(gpu.multiProcessorCount),
                       .threadsPerMultiprocessor = count32(gpu.maxThreadsPerMultiProcessor),
                       .blocksPerMultiprocessor = count32(gpu.maxBlocksPerMultiProcessor),
                       .registersPerMultiprocessor = count32(gpu.regsPerMultiprocessor),
                       .sharedMemoryPerMultiprocessor = count32(gpu.sharedMemPerMultiprocessor),
                       .copyEngines = count32(gpu.asyncEngineCount),
                       .memory = gpu.totalGlobalMem,
                       .sharedMemoryPerBlock = count32(gpu.sharedMemPerBlockOptin),
                       .l2Cache = count32(gpu.l2CacheSize)});
  }
  return trace;
}

void requireGpusSuit(const Program& program) {
  if (CUDART_VERSION < 13000 && !program.batches.empty()) {
    throw Error(Fault::UnsuitedGpu, "a batch needs a Streamscope that was built with CUDA 13");
  }
  for (std::uint32_t device = 0; device < program.devices; ++device) {
    const auto attribute = [device](cudaDeviceAttr which) { return attributeOf(device, which); };
    const bool isDivided =
        std::ranges::count(program.greenContexts, device, &program::GreenContext::device) > 0;
    requireAbilities(
        program, device,
        {10 * attribute(cudaDevAttrComputeCapabilityMajor) +
             attribute(cudaDevAttrComputeCapabilityMinor),
         static_cast<Bytes>(attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)),
         attribute(cudaDevAttrMultiProcessorCount),
         isDivided ? GreenContexts::smsAvailable(device) : 0,
         [device](const program::Kernel& kernel) { return Launcher::blocksPerSm(kernel, device); },
         Fault::UnsuitedGpu});
  }
}

}  // namespace streamscope
