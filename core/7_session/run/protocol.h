#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/1_base/frames.h"
#include "core/3_trace/files/sstrace.h"
#include "core/7_session/run/job.h"

// What passes between Streamscope and its worker, in the frames of a trace file.
//
// The worker reads one request from its standard input. On its standard output it writes progress,
// and then a trace, a failure, or a partial trace and a failure; saved as it is, that output is a
// trace file. When its input closes it stops at once. That is how a run is cancelled, and it means
// that no worker outlives whoever started it. One that was asked to stay says that it is ready
// after a whole trace, and then reads the next request.
namespace streamscope {

std::string encodeRequest(const RunRequest& request);

/// The request, once `frames` has been fed all of it. Throws `FormatError`.
std::optional<RunRequest> decodeRequest(FrameReader& frames);

class ReplyWriter {
 public:
  explicit ReplyWriter(ByteSink sink) : frames_(std::move(sink)) {}

  void progress(const Progress& progress);
  void outcome(const RunOutcome& outcome);
  void ready();

 private:
  FrameWriter frames_;
};

class ReplyReader {
 public:
  explicit ReplyReader(ProgressSink onProgress) : onProgress_(std::move(onProgress)) {}

  /// Takes the worker's output, cut anywhere. Throws `FormatError`.
  void feed(std::string_view bytes);

  /// Whether the reply is over although the output goes on.
  [[nodiscard]] bool workerIsReady() const { return ready_; }

  /// Once the reply is over. Holds neither trace nor failure if the worker died before it had
  /// written one whole. Throws `FormatError`.
  RunOutcome finish();

 private:
  ProgressSink onProgress_;
  FrameReader frames_;
  TraceDecoder trace_;
  std::optional<Error> failure_;
  bool ready_ = false;
};

}  // namespace streamscope
