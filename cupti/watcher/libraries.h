#pragma once

#include <cuda.h>
#include <dlfcn.h>
#include <sanitizer_callbacks.h>

#include "core/1_base/environment.h"
#include "core/3_trace/records/spool.h"

#define STREAMSCOPE_SPELLING(name) #name
/// Declares a member for the function in `library` that the headers mean by that name, or null.
#define STREAMSCOPE_IMPORT(name) /* NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator. */ \
  decltype(&::name) name =                                                                       \
      reinterpret_cast<decltype(&::name)>(::dlsym(library, STREAMSCOPE_SPELLING(name)))

namespace streamscope::watcher {

struct Driver {
  void* library = ::dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);

  STREAMSCOPE_IMPORT(cuCtxFromGreenCtx);
  STREAMSCOPE_IMPORT(cuCtxGetDevice);
  STREAMSCOPE_IMPORT(cuCtxPopCurrent);
  STREAMSCOPE_IMPORT(cuCtxPushCurrent);
  STREAMSCOPE_IMPORT(cuCtxRecordEvent);
  STREAMSCOPE_IMPORT(cuDeviceGetAttribute);
  STREAMSCOPE_IMPORT(cuDeviceGetName);
  STREAMSCOPE_IMPORT(cuDeviceGetUuid);
  STREAMSCOPE_IMPORT(cuEventCreate);
  STREAMSCOPE_IMPORT(cuEventQuery);
  STREAMSCOPE_IMPORT(cuFuncGetModule);
  STREAMSCOPE_IMPORT(cuFuncGetName);
  STREAMSCOPE_IMPORT(cuFuncGetParamInfo);
  STREAMSCOPE_IMPORT(cuFuncLoad);
  STREAMSCOPE_IMPORT(cuGraphBatchMemOpNodeGetParams);
  STREAMSCOPE_IMPORT(cuGraphChildGraphNodeGetGraph);
  STREAMSCOPE_IMPORT(cuGraphCreate);
  STREAMSCOPE_IMPORT(cuGraphDestroy);
  STREAMSCOPE_IMPORT(cuGraphEventRecordNodeGetEvent);
  STREAMSCOPE_IMPORT(cuGraphEventWaitNodeGetEvent);
  STREAMSCOPE_IMPORT(cuGraphGetEdges);
  STREAMSCOPE_IMPORT(cuGraphGetNodes);
  STREAMSCOPE_IMPORT(cuGraphKernelNodeGetParams);
  STREAMSCOPE_IMPORT(cuGraphNodeGetType);
  STREAMSCOPE_IMPORT(cuKernelGetFunction);
  STREAMSCOPE_IMPORT(cuLaunchHostFunc);
  STREAMSCOPE_IMPORT(cuLaunchKernel);
  STREAMSCOPE_IMPORT(cuMemAlloc);
  STREAMSCOPE_IMPORT(cuMemGetInfo);
  STREAMSCOPE_IMPORT(cuMemHostGetDevicePointer);
  STREAMSCOPE_IMPORT(cuMemHostRegister);
  STREAMSCOPE_IMPORT(cuMemcpyHtoD);
  STREAMSCOPE_IMPORT(cuMemsetD8);
  STREAMSCOPE_IMPORT(cuModuleGetFunction);
  STREAMSCOPE_IMPORT(cuModuleLoadData);
  STREAMSCOPE_IMPORT(cuStreamGetCaptureInfo);
  STREAMSCOPE_IMPORT(cuStreamGetCtx);
  STREAMSCOPE_IMPORT(cuStreamGetFlags);
  STREAMSCOPE_IMPORT(cuStreamGetPriority);
  STREAMSCOPE_IMPORT(cuStreamIsCapturing);
  STREAMSCOPE_IMPORT(cuStreamSynchronize);
  STREAMSCOPE_IMPORT(cuThreadExchangeStreamCaptureMode);
};

struct Sanitizer {
  void* library =
      ::dlopen(std::string(environmentVariable(spool::kSanitizerVariable)).c_str(), RTLD_NOW);

  STREAMSCOPE_IMPORT(sanitizerAddPatches);
  STREAMSCOPE_IMPORT(sanitizerEnableDomain);
  STREAMSCOPE_IMPORT(sanitizerGetFunctionPcAndSize);
  STREAMSCOPE_IMPORT(sanitizerGetResultString);
  STREAMSCOPE_IMPORT(sanitizerPatchInstructions);
  STREAMSCOPE_IMPORT(sanitizerPatchModule);
  STREAMSCOPE_IMPORT(sanitizerSetLaunchCallbackData);
  STREAMSCOPE_IMPORT(sanitizerSubscribe);
  STREAMSCOPE_IMPORT(sanitizerUnpatchModule);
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
