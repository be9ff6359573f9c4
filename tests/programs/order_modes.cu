// The modes of cuda_program.cu in which one thing waits for another.

#include "kit.cuh"

namespace {

/// Each use of an event. The last record and the last sync are made from another context.
void events() {
  const Kit kit;
  cudaStreamWaitEvent(kit.urgent, kit.event);  // Never recorded.
  spin<0><<<1, 1, 0, cudaStreamPerThread>>>(2 * kMs);
  kit.join(cudaStreamPerThread, kit.urgent);
  spin<1><<<1, 1, 0, kit.urgent>>>(2 * kMs);
  cudaEventRecordWithFlags(kit.event, kit.urgent);
  cudaEventQuery(kit.event);
  cudaEventSynchronize(kit.event);
  spin<0><<<1, 1, 0, kit.blocking>>>(500 * kMs);
  CUcontext other = nullptr;
  reinterpret_cast<CUresult (*)(CUcontext*, unsigned, CUdevice)>(CALL(cuInit, "cuCtxCreate_v2"))(
      &other, 0, 0);
  cudaEventRecord(kit.event, kit.blocking);
  cudaStreamSynchronize(kit.blocking);
}

void waitForValue() {
  const Kit kit;
  auto* const value = reinterpret_cast<volatile unsigned*>(kit.pinned);
  *value = 0;
  CALL(cuStreamWaitValue32, "cuStreamWaitValue32_v2")
  (kit.urgent, reinterpret_cast<CUdeviceptr>(kit.pinned), 1, CU_STREAM_WAIT_VALUE_EQ);
  spin<1><<<1, 1, 0, kit.urgent>>>(kMs);
  std::this_thread::sleep_for(5ms);
  *value = 1;
}

/// One after another, so that each gets the `pthread_t` of the last.
void threads() {
  const Kit kit;
  for (int i = 0; i < 3; ++i) {
    std::thread([&] { spin<0><<<1, 1, 0, kit.urgent>>>(kMs); }).join();
  }
}

/// Frees stream-ordered memory, and then other memory, while a kernel runs.
void frees() {
  const Kit kit;
  void* ofPool = nullptr;
  cudaMallocAsync(&ofPool, kSize, kit.blocking);
  cudaStreamSynchronize(kit.blocking);
  spin<0><<<1, 1, 0, kit.urgent>>>(20 * kMs);
  cudaFree(ofPool);
  cudaFree(kit.device);
}

/// One stream writes a value that another waits for, and the host polls until all is done.
void writeValueAndPoll() {
  const Kit kit;
  const auto value = reinterpret_cast<CUdeviceptr>(kit.device);
  cudaMemset(kit.device, 0, sizeof(unsigned));
  cudaDeviceSynchronize();
  spin<0><<<1, 1, 0, kit.blocking>>>(5 * kMs);
  CALL(cuStreamWriteValue32, "cuStreamWriteValue32_v2")(kit.blocking, value, 1, 0);
  CALL(cuStreamWaitValue32, "cuStreamWaitValue32_v2")
  (kit.urgent, value, 1, CU_STREAM_WAIT_VALUE_EQ);
  spin<1><<<1, 1, 0, kit.urgent>>>(5 * kMs);
  cudaEventRecord(kit.event, kit.urgent);
  while (cudaEventQuery(kit.event) == cudaErrorNotReady) {
  }
  cudaGetLastError();
  spin<0><<<1, 1, 0, kit.blocking>>>(kMs);
}

#if CUDA_VERSION >= 12050

/// Clusters of four, and then a cooperative launch.
void together() {
  const Kit kit;
  cudaLaunchAttribute cluster{cudaLaunchAttributeClusterDimension};
  cluster.val.clusterDim = {4, 1, 1};
  const cudaLaunchConfig_t launch{dim3(16), dim3(32), 0, kit.urgent, &cluster, 1};
  unsigned long long time = kMs;
  cudaLaunchKernelEx(&launch, spin<0>, time);
  void* argument = &time;
  cudaLaunchCooperativeKernel(reinterpret_cast<void*>(spin<1>), 24, 32, &argument, 0, kit.urgent);
}

/// A stream waits for a record of the whole context, and then the context for one of a stream.
void contextEvents() {
  const Kit kit;
  CUcontext context = nullptr;
  CALL(cuCtxGetCurrent, "cuCtxGetCurrent")(&context);
  cudaEventRecord(kit.event, kit.urgent);
  spin<0><<<1, 1, 0, kit.blocking>>>(5 * kMs);
  CALL(cuCtxRecordEvent, "cuCtxRecordEvent")(context, kit.event);
  cudaStreamWaitEvent(kit.urgent, kit.event);
  spin<1><<<1, 1, 0, kit.urgent>>>(5 * kMs);
  cudaEventRecord(kit.event, kit.urgent);
  CALL(cuCtxWaitEvent, "cuCtxWaitEvent")(context, kit.event);
  spin<0><<<1, 1, 0, kit.blocking>>>(kMs);
}

/// A kernel fills the SMs of a green context, and another waits for them.
void green() {
  const Kit kit;
  CUdevResource all{};
  CUdevResource part{};
  unsigned parts = 1;
  CUdevResourceDesc description = nullptr;
  CUgreenCtx context = nullptr;
  CALL(cuDeviceGetDevResource, "cuDeviceGetDevResource")(0, &all, CU_DEV_RESOURCE_TYPE_SM);
  CALL(cuDevSmResourceSplitByCount, "cuDevSmResourceSplitByCount")
  (&part, &parts, &all, nullptr, 0, 16);
  CALL(cuDevResourceGenerateDesc, "cuDevResourceGenerateDesc")(&description, &part, 1);
  CALL(cuGreenCtxCreate, "cuGreenCtxCreate")(&context, description, 0, CU_GREEN_CTX_DEFAULT_STREAM);
  CUstream streams[2] = {};
  for (CUstream& stream : streams) {
    CALL(cuGreenCtxStreamCreate, "cuGreenCtxStreamCreate")
    (&stream, context, CU_STREAM_NON_BLOCKING, 0);
  }
  spin<0><<<2 * part.sm.smCount, 1024, 0, streams[0]>>>(5 * kMs);
  spin<1><<<1, 1024, 0, streams[1]>>>(kMs);
  CALL(cuGreenCtxRecordEvent, "cuGreenCtxRecordEvent")(context, kit.event);
  cudaStreamWaitEvent(kit.urgent, kit.event);
  spin<0><<<1, 1, 0, kit.urgent>>>(kMs);
}
#endif

}  // namespace

Modes orderModes() {
  Modes modes{{"events", events},
              {"wait-value", waitForValue},
              {"write-value", writeValueAndPoll},
              {"threads", threads},
              {"frees", frees}};
#if CUDA_VERSION >= 12050
  modes.insert({{"context-events", contextEvents}, {"green", green}, {"together", together}});
#endif
  return modes;
}
