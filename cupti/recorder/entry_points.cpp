// libstreamscope-recorder.so: what `record` has CUDA and NVTX load into a user's program.

#include "cupti/recorder/nvtx_hooks.h"
#include "cupti/recorder/recording.h"

// NOLINTBEGIN(readability-identifier-naming): CUDA and NVTX look for these names.

/// Called within `cuInit`.
extern "C" int InitializeInjection() {
  if (auto* recording = streamscope::recorder::Recording::instance()) {
    recording->thisThread();
    recording->attachToCuda();
  }
  return 1;
}

extern "C" int InitializeInjectionNvtx2(const void* (*getExportTable)(unsigned id)) {
  return streamscope::recorder::hookNvtx(getExportTable) ? 1 : 0;
}

extern "C" int InitializeInjectionNvtxExtension(streamscope::recorder::NvtxExtension* extension) {
  streamscope::recorder::hookNvtxExtension(*extension);
  return 1;
}

// NOLINTEND(readability-identifier-naming)
