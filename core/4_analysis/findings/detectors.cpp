#include "core/4_analysis/findings/detectors.h"

#include <algorithm>
#include <stdexcept>

#include "core/1_base/text.h"
#include "core/3_trace/order/tolerances.h"
#include "core/4_analysis/figures/link_speed.h"

namespace streamscope::detect {

void Detection::add(const Case& found) {
  if (found.op) {
    finding.ops.push_back(found.op);
  }
  if (found.call) {
    finding.calls.push_back(found.call);
  }
  if (finding.cases.empty() || found.time.duration() > finding.worst.time.duration()) {
    finding.worst = found;
  }
  finding.cases.add(found);
  finding.total += found.time.duration();
}

const Detector& detectorOf(FindingKind kind) {
  for (const std::span<const Detector> group :
       {hostDetectors(), idleDetectors(), launchDetectors(), orderDetectors(), transferDetectors(),
        jobDetectors()}) {
    if (const auto found = std::ranges::find(group, kind, &Detector::kind); found != group.end()) {
      return *found;
    }
  }
  throw std::logic_error("no detector is listed for the finding " + std::string(nameOf(kind)));
}

CallId syncAfter(const Evidence& seen, CallId call) {
  constexpr std::size_t kMostBetween = 4;  // Calls of other threads, and questions.
  const Table<Call>& calls = seen.trace.calls;
  const std::size_t end = std::min(call.value() + kMostBetween + 2, calls.size());
  for (std::size_t i = std::size_t{call.value()} + 1; call && i < end; ++i) {
    if (const Call next = calls[CallId(i)]; next.thread == calls[call].thread &&
                                            next.kind != CallKind::Other &&
                                            next.kind != CallKind::HostWork) {
      const bool follows = next.kind == CallKind::Sync && next.start - calls[call].end < kResume;
      return follows ? CallId(i) : CallId();
    }
  }
  return {};
}

bool hasManySmallUploads(const Evidence& seen) {
  constexpr std::size_t kManyInAnIteration = 8;
  std::size_t count = 0;
  for (const OpId id : seen.scope.ops()) {
    const Op op = seen.trace.ops[id];
    count += isSmallCopy(op) && op.direction == CopyDirection::HostToDevice ? 1 : 0;
  }
  return count >= kManyInAnIteration * std::max<std::size_t>(seen.scope.iterations(), 2);
}

bool selectsElements(std::string_view kernel) {
  return std::ranges::any_of(makeNames("DeviceCompactInit", "DeviceSelectSweep", "write_indices"),
                             [&](std::string_view name) { return contains(kernel, name); });
}

Nanos ownTimeOf(const Evidence& seen, CallId id) {
  const Call call = seen.trace.calls[id];
  return call.end -
         (seen.graph.canBlock(id) ? seen.graph.readyTime(seen.graph.nodeOf(id)) : call.start);
}

void dropCall(const Evidence& seen, CallId id, Relief& relief) {
  relief.leadIns.emplace_back(id, seen.host.before(id).dispatch());
  relief.calls.emplace_back(id, ownTimeOf(seen, id));
  if (seen.graph.canBlock(id)) {
    relief.freedCalls.push_back(id);
  }
  // Other profilers record the questions that a framework asks on the way.
  for (CallId before = seen.graph.callBefore(id); before && seen.host.isMinor(before);
       before = seen.graph.callBefore(before)) {
    relief.leadIns.emplace_back(before, seen.host.before(before).dispatch());
  }
}

void dropOp(const Evidence& seen, OpId id, Relief& relief) {
  relief.droppedOps.push_back(id);
  if (const Op op = seen.trace.ops[id]; op.call && op.graphNode == 0) {
    dropCall(seen, op.call, relief);
  }
}

}  // namespace streamscope::detect
