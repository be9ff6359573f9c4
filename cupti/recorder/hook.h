#pragma once

#include <optional>
#include <span>
#include <string_view>

#include <cupti_callbacks.h>

#include "cupti/recorder/handles.h"
#include "cupti/recorder/recording.h"

namespace streamscope::recorder {

/// A call of the driver's, as it begins or ends.
struct DriverCall {
  Recording& recording;
  const CUpti_CallbackData& call;

  /// The driver reads its arguments from here after the hook, which can so change them.
  template <class Arguments>
  [[nodiscard]] Arguments& arguments() const {
    return *static_cast<Arguments*>(const_cast<void*>(call.functionParams));
  }

  /// As it ends.
  [[nodiscard]] bool succeeded() const {
    return *static_cast<const CUresult*>(call.functionReturnValue) == CUDA_SUCCESS;
  }

  [[nodiscard]] std::optional<activity::StreamKey> keyOf(CUstream stream) const {
    return Handles::instance().keyOf(stream, std::string_view(call.functionName).ends_with("_ptsz"),
                                     call.context);
  }

  /// Adds a record of this call to one of the lists, if the recording is on.
  template <class Record>
  void add(std::vector<Record> activity::Records::*list, Record record) const {
    if (recording.isOn()) {
      record.correlation = call.correlationId;
      recording.note([&](activity::Records& records) { (records.*list).push_back(record); });
    }
  }
  void add(const activity::CallDetail& detail) const { add(&activity::Records::details, detail); }
};

/// What is done around one of the driver's functions. Its variants for per-thread default streams
/// have the same arguments, as far as hooks read them, and so have those with Async or WithFlags.
struct Hook {
  std::string_view name;
  void (*before)(const DriverCall&) = nullptr;
  void (*after)(const DriverCall&) = nullptr;
};

/// For the rows of 2D copies, the streams of calls that leave no record in them, and callbacks.
std::span<const Hook> workHooks();
/// For the uses of events, and syncs.
std::span<const Hook> eventHooks();

/// For the lives of events, and the capture of streams into graphs.
std::span<const Hook> handleHooks();
/// For what the launch of a graph does that leaves no record.
std::span<const Hook> graphHooks();

}  // namespace streamscope::recorder
