#include "core/4_ingest/assembly/unfinished.h"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "core/1_base/text.h"
#include "core/3_trace/names.h"
#include "core/3_trace/order/dependencies.h"

namespace streamscope {
namespace {

std::vector<OpId> unfinishedOps(const Trace& trace) {
  return trace.ops.idsWhere([](const Op& op) { return op.ending == Ending::Unfinished; });
}

}  // namespace

void adoptUnfinished(activity::Records& records, Nanos stoppedAt) {
  if (stoppedAt == 0 || records.untimed.empty()) {
    return;
  }
  std::map<activity::StreamKey, std::uint32_t> lastDone;
  for (const activity::Work& work : records.work) {
    lastDone[work.stream] = std::max(lastDone[work.stream], work.correlation);
  }
  for (activity::Work work : std::exchange(records.untimed, {})) {
    const bool isUnfinished = work.correlation >= lastDone[work.stream];
    work.op.start = work.op.end = stoppedAt;
    work.op.ending = Ending::Unfinished;
    (isUnfinished ? records.work : records.untimed).push_back(work);
  }
}

std::size_t placeUnfinished(Trace& trace) {
  const std::vector<OpId> ops = unfinishedOps(trace);
  if (ops.empty()) {
    return 0;
  }
  const Dependencies graph(trace);
  for (const OpId id : ops) {
    if (const Op op = trace.ops[id]; op.start == op.end) {  // A callback's start is measured.
      trace.ops.set<&Op::start>(id, std::min(graph.readyTime(graph.nodeOf(id)), op.end));
    }
  }
  const std::size_t before = trace.ops.size();
  trace.ops.keepIf([](const Op& op) { return op.ending == Ending::Ended || op.start < op.end; });
  return before - trace.ops.size();
}

void markTimedOut(Trace& trace, Nanos timeout) {
  const Nanos justBefore = timeout - timeout / 100;  // Its clock starts a little before the trace.
  const auto mark = [justBefore]<class Row>(Table<Row>& table) {
    for (const Index<Row> id : table.ids()) {
      if (table[id].start < justBefore && table[id].end > justBefore) {
        table.template set<&Row::ending>(id, Ending::Unfinished);
      }
    }
  };
  mark(trace.calls);
  mark(trace.ops);
}

void warnOfUnfinished(Trace& trace, std::size_t queued) {
  const std::vector<OpId> ops = unfinishedOps(trace);
  if (ops.empty()) {
    return;
  }
  const Op first = trace.ops[ops.front()];
  trace.info.warn(
      WarningKind::StillRunning,
      fmt::format("when the recording stopped, '{}' on {} was still running after {}{}{}",
                  shortLabelOf(trace, ops.front()), trace.streamName(first.stream),
                  formatDuration(first.end - first.start),
                  ops.size() > 1
                      ? fmt::format(", as {}", counted(ops.size() - 1, "other was", "others were"))
                      : "",
                  queued > 0 ? fmt::format("; {} behind, and not shown",
                                           counted(queued, "operation was queued",
                                                   "operations were queued"))
                             : ""));
}

}  // namespace streamscope
