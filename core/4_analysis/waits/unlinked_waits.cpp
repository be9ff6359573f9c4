#include "core/4_analysis/waits/unlinked_waits.h"

#include <algorithm>

#include "core/3_trace/order/call_facts.h"

namespace streamscope {

UnlinkedWaits::UnlinkedWaits(const Trace& trace)
    : trace_(trace), lastIssued_(trace.streams.size()) {
  CalledFunctions functions(trace);
  std::size_t nextMark = 0;
  for (const CallId id : Indices<Call>(trace.isOfProgram() ? trace.calls.size() : 0)) {
    Mark wait{.basis = Basis::Missing};
    for (; nextMark < trace.marks.size() && trace.marks[MarkId(nextMark)].call <= id; ++nextMark) {
      if (const Mark mark = trace.marks[MarkId(nextMark)]; mark.kind == MarkKind::Wait) {
        wait = mark;
      }
    }
    if (wait.basis == Basis::Missing &&
        (wait.stream || functions[id].issues == Issues::EventWait)) {
      waits_[{trace.threads[trace.calls[id].thread].process, wait.stream}].push_back(id);
    }
  }
}

CallId UnlinkedWaits::before(const Op& op) {
  if (waits_.empty() || !op.call) {
    return {};
  }
  const CallId since = std::exchange(lastIssued_[op.stream.value()], op.call);
  for (const StreamId stream : {op.stream, StreamId()}) {
    if (const auto found = waits_.find({trace_.streams[op.stream].process, stream});
        found != waits_.end()) {
      const auto next = std::ranges::upper_bound(found->second, op.call);
      if (next != found->second.begin() && (!since || *std::prev(next) > since)) {
        return *std::prev(next);
      }
    }
  }
  return {};
}

}  // namespace streamscope
