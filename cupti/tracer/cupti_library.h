#pragma once

#include <cstdint>

#include <cupti_activity.h>
#include <cupti_callbacks.h>
#include <cupti_version.h>
#include <dlfcn.h>

#include "core/1_base/imported_function.h"

namespace streamscope {

/// The functions of one CUPTI library, of any version from 12.1 on. The recorder cannot link one:
/// the program may have brought its own, with other functions and other records.
struct Cupti {
  void* library = RTLD_DEFAULT;

  STREAMSCOPE_FUNCTION(cuptiActivityConfigureUnifiedMemoryCounter);
  STREAMSCOPE_FUNCTION(cuptiActivityDisable);
  STREAMSCOPE_FUNCTION(cuptiActivityEnable);
  STREAMSCOPE_FUNCTION(cuptiActivityFlushAll);
  STREAMSCOPE_FUNCTION(cuptiActivityGetNextRecord);
  STREAMSCOPE_FUNCTION(cuptiActivityGetNumDroppedRecords);
  STREAMSCOPE_FUNCTION(cuptiActivityRegisterCallbacks);
  STREAMSCOPE_FUNCTION(cuptiActivitySetAttribute);
  STREAMSCOPE_FUNCTION(cuptiEnableCallback);
  STREAMSCOPE_FUNCTION(cuptiGetCallbackName);
  STREAMSCOPE_FUNCTION(cuptiGetContextId);
  STREAMSCOPE_FUNCTION(cuptiGetGraphNodeId);
  STREAMSCOPE_FUNCTION(cuptiGetResultString);
  STREAMSCOPE_FUNCTION(cuptiGetStreamIdEx);
  STREAMSCOPE_FUNCTION(cuptiGetTimestamp);
  STREAMSCOPE_FUNCTION(cuptiGetVersion);
  STREAMSCOPE_FUNCTION(cuptiSetThreadIdType);
  STREAMSCOPE_FUNCTION(cuptiSubscribe);

  /// These are null before CUPTI 12.5.
  using SwitchCall = CUptiResult (*)(CUpti_CallbackId, std::uint8_t);
  SwitchCall switchRuntimeCall =
      reinterpret_cast<SwitchCall>(::dlsym(library, "cuptiActivityEnableRuntimeApi"));
  SwitchCall switchDriverCall =
      reinterpret_cast<SwitchCall>(::dlsym(library, "cuptiActivityEnableDriverApi"));

  /// As in record_layout.h. It is 0 if there is no library.
  std::uint32_t version = askVersion();

 private:
  [[nodiscard]] std::uint32_t askVersion() const {
    std::uint32_t found = 0;
    return cuptiGetVersion != nullptr && cuptiGetVersion(&found) == CUPTI_SUCCESS ? found : 0;
  }
};

/// The one in use: that which this program is linked with, until another is put in its place.
inline Cupti& cupti() {
  static Cupti functions;
  return functions;
}

}  // namespace streamscope
