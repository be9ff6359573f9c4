#pragma once

#include "cupti/tracer/cupti_library.h"

namespace streamscope::recorder {

/// The driver's functions that hooks call. Each must be one for which `onlyAsks` is true.
struct Driver {
  void* library = ::dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);

  STREAMSCOPE_FUNCTION(cuGraphChildGraphNodeGetGraph);
  STREAMSCOPE_FUNCTION(cuGraphEventRecordNodeGetEvent);
  STREAMSCOPE_FUNCTION(cuGraphEventWaitNodeGetEvent);
  STREAMSCOPE_FUNCTION(cuGraphGetNodes);
  STREAMSCOPE_FUNCTION(cuGraphHostNodeGetParams);
  STREAMSCOPE_FUNCTION(cuGraphHostNodeSetParams);
  STREAMSCOPE_FUNCTION(cuGraphNodeGetType);

  /// Every driver that has green contexts has this.
  using FromGreen = CUresult (*)(CUcontext*, void*);
  FromGreen contextOfGreen = reinterpret_cast<FromGreen>(::dlsym(library, "cuCtxFromGreenCtx"));
};

inline const Driver& driver() {
  static const Driver kFunctions;
  return kFunctions;
}

}  // namespace streamscope::recorder
