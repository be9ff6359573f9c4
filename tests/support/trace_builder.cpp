#include "tests/support/trace_builder.h"

namespace streamscope::test {

TraceBuilder::TraceBuilder() {
  trace.info.source = SourceKind::Simulated;
  trace.devices.add({.name = trace.strings.intern("a made-up GPU")});
  trace.threads.add({.name = trace.strings.intern("main thread")});
}

StreamId TraceBuilder::stream(std::string_view name, StreamKind kind) {
  return trace.streams.add({trace.strings.intern(name), DeviceId(0), kind});
}

CallId TraceBuilder::issue(StreamId stream) {
  return trace.calls.add({.kind = CallKind::Issue, .thread = ThreadId(0), .stream = stream});
}

OpId TraceBuilder::op(StreamId stream, std::string_view label, TimeRange time, OpKind kind) {
  return trace.ops.add(
      {time.start, time.end, kind, trace.strings.intern(label), stream, issue(stream)});
}

MarkId TraceBuilder::record(StreamId stream) {
  return trace.marks.add({MarkKind::Record, trace.strings.intern("event"), stream, issue(stream)});
}

MarkId TraceBuilder::wait(StreamId stream, MarkId record) {
  return trace.marks.add(
      {MarkKind::Wait, trace.strings.intern("event"), stream, issue(stream), record});
}

}  // namespace streamscope::test
