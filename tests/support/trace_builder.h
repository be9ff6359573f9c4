#pragma once

#include <string_view>

#include "core/3_trace/trace.h"

namespace streamscope::test {

/// Makes a trace by hand, marked as simulated. Everything is issued at time 0, in the order given.
class TraceBuilder {
 public:
  TraceBuilder();

  StreamId stream(std::string_view name, StreamKind kind = StreamKind::Blocking);
  OpId op(StreamId stream, std::string_view label, TimeRange time, OpKind kind = OpKind::Kernel);
  MarkId record(StreamId stream);
  MarkId wait(StreamId stream, MarkId record);

  Trace trace;

 private:
  CallId issue(StreamId stream);
};

}  // namespace streamscope::test
