#pragma once

#include <cuda.h>
#include <dlfcn.h>
#include <sanitizer_callbacks.h>

#include "core/1_base/environment.h"
#include "core/1_base/imported_function.h"
#include "core/3_trace/records/spool.h"

namespace streamscope::watcher {

struct Driver {
  void* library = ::dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);

  STREAMSCOPE_FUNCTION(cuCtxFromGreenCtx);
  STREAMSCOPE_FUNCTION(cuCtxGetDevice);
  STREAMSCOPE_FUNCTION(cuCtxPopCurrent);
  STREAMSCOPE_FUNCTION(cuCtxPushCurrent);
  STREAMSCOPE_FUNCTION(cuCtxRecordEvent);
  STREAMSCOPE_FUNCTION(cuDeviceGetAttribute);
  STREAMSCOPE_FUNCTION(cuDeviceGetName);
  STREAMSCOPE_FUNCTION(cuDeviceGetUuid);
  STREAMSCOPE_FUNCTION(cuEventCreate);
  STREAMSCOPE_FUNCTION(cuEventQuery);
  STREAMSCOPE_FUNCTION(cuFuncGetModule);
  STREAMSCOPE_FUNCTION(cuFuncGetName);
  STREAMSCOPE_FUNCTION(cuFuncGetParamInfo);
  STREAMSCOPE_FUNCTION(cuFuncLoad);
  STREAMSCOPE_FUNCTION(cuGraphBatchMemOpNodeGetParams);
  STREAMSCOPE_FUNCTION(cuGraphChildGraphNodeGetGraph);
  STREAMSCOPE_FUNCTION(cuGraphCreate);
  STREAMSCOPE_FUNCTION(cuGraphDestroy);
  STREAMSCOPE_FUNCTION(cuGraphEventRecordNodeGetEvent);
  STREAMSCOPE_FUNCTION(cuGraphEventWaitNodeGetEvent);
  STREAMSCOPE_FUNCTION(cuGraphGetEdges);
  STREAMSCOPE_FUNCTION(cuGraphGetNodes);
  STREAMSCOPE_FUNCTION(cuGraphKernelNodeGetParams);
  STREAMSCOPE_FUNCTION(cuGraphMemAllocNodeGetParams);
  STREAMSCOPE_FUNCTION(cuGraphMemFreeNodeGetParams);
  STREAMSCOPE_FUNCTION(cuGraphMemcpyNodeGetParams);
  STREAMSCOPE_FUNCTION(cuGraphMemsetNodeGetParams);
  STREAMSCOPE_FUNCTION(cuGraphNodeFindInClone);
  STREAMSCOPE_FUNCTION(cuGraphNodeGetType);
  STREAMSCOPE_FUNCTION(cuKernelGetFunction);
  STREAMSCOPE_FUNCTION(cuLaunchHostFunc);
  STREAMSCOPE_FUNCTION(cuLaunchKernel);
  STREAMSCOPE_FUNCTION(cuMemAlloc);
  STREAMSCOPE_FUNCTION(cuMemGetInfo);
  STREAMSCOPE_FUNCTION(cuMemHostGetDevicePointer);
  STREAMSCOPE_FUNCTION(cuMemHostRegister);
  STREAMSCOPE_FUNCTION(cuMemcpyHtoD);
  STREAMSCOPE_FUNCTION(cuMemsetD8);
  STREAMSCOPE_FUNCTION(cuModuleGetFunction);
  STREAMSCOPE_FUNCTION(cuModuleLoadData);
  STREAMSCOPE_FUNCTION(cuStreamGetCaptureInfo);
  STREAMSCOPE_FUNCTION(cuStreamGetCtx);
  STREAMSCOPE_FUNCTION(cuStreamGetFlags);
  STREAMSCOPE_FUNCTION(cuStreamGetPriority);
  STREAMSCOPE_FUNCTION(cuStreamIsCapturing);
  STREAMSCOPE_FUNCTION(cuStreamSynchronize);
  STREAMSCOPE_FUNCTION(cuThreadExchangeStreamCaptureMode);
};

struct Sanitizer {
  void* library =
      ::dlopen(std::string(environmentVariable(spool::kSanitizerVariable)).c_str(), RTLD_NOW);

  STREAMSCOPE_FUNCTION(sanitizerAddPatches);
  STREAMSCOPE_FUNCTION(sanitizerEnableDomain);
  STREAMSCOPE_FUNCTION(sanitizerGetFunctionPcAndSize);
  STREAMSCOPE_FUNCTION(sanitizerGetResultString);
  STREAMSCOPE_FUNCTION(sanitizerPatchInstructions);
  STREAMSCOPE_FUNCTION(sanitizerPatchModule);
  STREAMSCOPE_FUNCTION(sanitizerSetLaunchCallbackData);
  STREAMSCOPE_FUNCTION(sanitizerSubscribe);
  STREAMSCOPE_FUNCTION(sanitizerUnpatchModule);
};

inline const Driver& driver() {
  static const Driver kFunctions;
  return kFunctions;
}

inline const Sanitizer& sanitizer() {
  static const Sanitizer kFunctions;
  return kFunctions;
}

/// Makes a context current, and lets calls be made that another thread's capture would forbid.
class InContext {
 public:
  explicit InContext(CUcontext context)
      : isPushed_(driver().cuCtxPushCurrent(context) == CUDA_SUCCESS) {
    driver().cuThreadExchangeStreamCaptureMode(&mode_);
  }
  InContext(const InContext&) = delete;
  InContext& operator=(const InContext&) = delete;
  ~InContext() {
    driver().cuThreadExchangeStreamCaptureMode(&mode_);
    if (CUcontext own = nullptr; isPushed_) {
      driver().cuCtxPopCurrent(&own);
    }
  }

 private:
  bool isPushed_;
  CUstreamCaptureMode mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
};

}  // namespace streamscope::watcher
