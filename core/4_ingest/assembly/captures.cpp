#include "core/4_ingest/assembly/captures.h"

#include <algorithm>
#include <span>
#include <unordered_set>

#include "core/1_base/sort.h"
#include "core/3_trace/functions_by_name.h"

namespace streamscope::activity {
namespace {

using Correlations = std::unordered_set<std::uint32_t>;

/// The stretches of calls in which any capture was under way, each with its first and last call.
std::vector<std::span<const ApiCall>> capturesIn(const Records& records) {
  FunctionsByName functions(records.names);
  std::vector<std::span<const ApiCall>> captures;
  auto first = records.calls.begin();
  std::size_t open = 0;
  for (auto call = first; call != records.calls.end(); ++call) {
    const Tells tells = functions[call->name].tells;
    if (tells == Tells::CaptureBegins && open++ == 0) {
      first = call;
    } else if (tells == Tells::CaptureEnds && (open == 1 || (open == 0 && captures.empty()))) {
      captures.emplace_back(first, call + 1);  // The trace can begin within one.
    }
    open -= tells == Tells::CaptureEnds && open > 0 ? 1 : 0;
  }
  if (open > 0) {
    captures.emplace_back(first, records.calls.end());
  }
  return captures;
}

void addUnprovenUses(const Records& records, Correlations& captured) {
  const std::vector<std::span<const ApiCall>> captures = capturesIn(records);
  if (captures.empty()) {
    return;
  }
  Correlations withWork;
  for (const Work& work : records.work) {
    withWork.insert(work.correlation);
  }
  Correlations proven;
  for (const EventUse& use : records.eventUses) {
    if (use.kind == MarkKind::Record ||
        (use.syncId.value_or(0) != 0 && use.syncId != kUnknownRecord)) {
      proven.insert(use.correlation);
    }
  }
  FunctionsByName functions(records.names);
  const auto isBound = [&](const ApiCall& call) {
    const Tells tells = functions[call.name].tells;
    return tells == Tells::CaptureBegins || tells == Tells::CaptureEnds;
  };
  for (const std::span<const ApiCall> calls : captures) {
    std::unordered_set<std::uint32_t> capturing;
    std::unordered_set<std::uint32_t> working;
    for (const ApiCall& call : calls) {
      if (isBound(call) || withWork.contains(call.correlation)) {
        (isBound(call) ? capturing : working).insert(call.thread);
      }
    }
    for (const ApiCall& call : calls) {
      if (functions[call.name].usesEvent() && capturing.contains(call.thread) &&
          !working.contains(call.thread) && !proven.contains(call.correlation)) {
        captured.insert(call.correlation);
      }
    }
  }
}

}  // namespace

void dropCaptured(Records& records) {
  Correlations captured;
  for (const CallDetail& detail : records.details) {
    if (detail.isCaptured) {
      captured.insert(detail.correlation);
    }
  }
  addUnprovenUses(records, captured);
  if (!captured.empty()) {
    const auto wasCaptured = [&](const auto& each) { return captured.contains(each.correlation); };
    std::erase_if(records.eventUses, wasCaptured);
    std::erase_if(records.details, wasCaptured);
    std::erase_if(records.calls, wasCaptured);
  }
}

std::size_t countLostLaunches(const Records& records) {
  std::vector<std::uint32_t> seen;
  seen.reserve(records.work.size());
  for (const Work& work : records.work) {
    seen.push_back(work.correlation);
  }
  for (const Range& range : records.ranges) {
    if (range.kind == RangeKind::Graph) {
      seen.push_back(range.correlation);
    }
  }
  for (const std::span<const ApiCall> calls : capturesIn(records)) {
    std::ranges::transform(calls, std::back_inserter(seen), &ApiCall::correlation);
  }
  sortMostlySorted(seen);
  auto wasSeen = [&, cursor = SearchCursor()](std::uint32_t correlation) mutable {
    const auto found = cursor.lowerBound(seen, correlation);
    return found != seen.end() && *found == correlation;
  };
  FunctionsByName functions(records.names);
  std::size_t lost = 0;
  // These may just not have run by the end of the trace, as one stream can be far behind another.
  std::size_t kernels = 0;
  std::size_t graphs = 0;
  for (const ApiCall& call : records.calls) {
    const CudaFunction function = functions[call.name];
    if (function.isLaunch() && call.correlation != 0 && !wasSeen(call.correlation)) {
      ++(function.issues == Issues::Graph ? graphs : kernels);
    } else if (function.waitsFor == WaitsFor::Stream || function.waitsFor == WaitsFor::Device) {
      lost += std::exchange(kernels, 0) + std::exchange(graphs, 0);
    } else if (function.isLaunch()) {
      lost += std::exchange(graphs, 0);
    }
  }
  // Some profilers record no graph's work at all.
  const bool hasGraphWork =
      std::ranges::any_of(records.work, [](const Work& work) { return work.op.graphNode != 0; }) ||
      std::ranges::count(records.ranges, RangeKind::Graph, &Range::kind) > 0;
  return lost + (hasGraphWork || graphs < 2 ? 0 : graphs);
}

}  // namespace streamscope::activity
