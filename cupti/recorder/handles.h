#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <unordered_map>

#include <cuda.h>

#include "core/3_trace/records/records.h"

namespace streamscope::recorder {

/// What the program's handles of streams and events stand for in the records.
class Handles {
 public:
  static Handles& instance();

  void streamMade(CUstream stream, CUcontext context);
  void streamDestroyed(CUstream stream);
  /// A stream need not be of the current context, though a default stream is. None if CUPTI does
  /// not know it.
  std::optional<activity::StreamKey> keyOf(CUstream stream, bool perThreadDefault,
                                           CUcontext current);

  void eventMade(CUevent event);
  void eventDestroyed(CUevent event);
  /// Without its stream and its call. A wait is bound to the latest record that came through here.
  activity::EventUse use(CUevent event, MarkKind kind);

  void captureBegun(activity::StreamKey stream);
  /// For the streams that have joined it too.
  void captureEnded(activity::StreamKey stream);
  bool isCapturing(activity::StreamKey stream);
  /// Returns whether a use of an event only adds to a capture. A stream that waits for an event of
  /// a capture joins it.
  bool capture(CUevent event, MarkKind kind, activity::StreamKey stream);

 private:
  struct Event {
    std::uint32_t number = 0;
    /// Unknown for an event that was made elsewhere, as by another process.
    std::optional<std::uint64_t> latestRecord;
  };

  std::mutex mutex_;
  std::unordered_map<CUstream, CUcontext> contexts_;
  std::unordered_map<CUevent, Event> events_;
  /// For each stream and event of a capture: the stream in which that began.
  std::map<activity::StreamKey, activity::StreamKey> capturingStreams_;
  std::unordered_map<CUevent, activity::StreamKey> capturedEvents_;
  std::uint32_t eventsSeen_ = 0;
  std::uint64_t recordsSeen_ = 0;
};

}  // namespace streamscope::recorder
