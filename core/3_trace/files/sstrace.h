#pragma once

#include <filesystem>

#include "core/1_base/frames.h"
#include "core/1_base/progress.h"
#include "core/3_trace/trace.h"

// Streamscope's own trace format, as docs/trace-format.md describes it.
namespace streamscope {

namespace wire {
struct Message;
}

/// Writes the messages of a whole trace.
void encodeTrace(const Trace& trace, FrameWriter& frames);

/// Builds a trace from messages as they come, and ignores those that are no part of one.
class TraceDecoder {
 public:
  /// Throws `FormatError`, and then holds what came before.
  void add(const wire::Message& message);

  [[nodiscard]] bool started() const { return started_; }
  [[nodiscard]] bool complete() const { return complete_; }

  /// The trace so far. Throws `FormatError` if it does not hold together.
  Trace take();

 private:
  Trace trace_;
  bool started_ = false;
  bool complete_ = false;
};

/// Writes a `.sstrace` file, all or nothing.
void saveTrace(const Trace& trace, const std::filesystem::path& path);

/// Reads a `.sstrace` file. One that is cut short or damaged opens up to that point, with a
/// warning. Throws `FormatError` if nothing of it can be read.
Trace readSstrace(const std::filesystem::path& path, ReadMonitor monitor = {});

}  // namespace streamscope
