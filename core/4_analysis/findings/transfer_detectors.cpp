// The findings in which data moved slowly.

#include <algorithm>

#include <fmt/core.h>

#include "core/1_base/text.h"
#include "core/3_trace/order/call_facts.h"
#include "core/3_trace/order/tolerances.h"
#include "core/4_analysis/figures/link_speed.h"
#include "core/4_analysis/findings/detectors.h"

namespace streamscope::detect {

Cases stridedCopies(const Evidence& seen) {
  constexpr Bytes kWideEnough = 1024;
  constexpr Nanos kPageableIsSlowerBy = 8;
  const Trace& trace = seen.trace;
  std::optional<LinkSpeed> link;
  Cases cases;
  Bytes bytes = 0;
  Bytes narrowest = kWideEnough;
  for (const OpId id : trace.ops.ids()) {
    const Op op = trace.ops[id];
    if (!crossesLink(op) || op.rows < 2 || op.bytes / op.rows >= kWideEnough) {
      continue;
    }
    link = link ? link : LinkSpeed(trace);
    const Nanos packed =
        link->timeFor(op.bytes) * (isPageableTransfer(op) ? kPageableIsSlowerBy : 1);
    // The host's share of a small pageable copy comes before or after the engine's.
    const bool staged = op.call && isPageableTransfer(op) && seen.graph.canBlock(op.call);
    const Nanos hostPart = staged ? std::max<Nanos>(trace.calls[op.call].end - op.end, 0) : 0;
    const Wait last = seen.waits.of(id).back();
    const Nanos start = staged && last.cause == Cause::Launch ? last.time.start : op.start;
    if (const Nanos took = op.end + hostPart - start;
        took > 2 * packed && took - packed > kNoticeable) {
      cases.add(id, {}, {start, op.end + hostPart});
      const Nanos onEngine = std::min(took - packed, op.end - start);
      cases.relief.ops.emplace_back(id, onEngine);
      if (staged) {
        cases.relief.calls.emplace_back(op.call, took - packed - onEngine);
      }
      bytes += op.bytes;
      narrowest = std::min(narrowest, op.bytes / op.rows);
    }
  }
  cases.finding.message =
      fmt::format("{} with rows as narrow as {} moved {} at {}. Each row has a fixed cost.",
                  counted(cases.count, "2D copy", "2D copies"), formatBytes(narrowest),
                  formatBytes(bytes), rateOf(bytes, cases.total));
  cases.finding.advice =
      "Cut tiles into bands of whole rows, or pack the data and move it in one contiguous copy.";
  return cases;
}

Cases smallCopies(const Evidence& seen) {
  constexpr Bytes kSmall = 64 << 10;
  constexpr std::size_t kMany = 16;
  const Trace& trace = seen.trace;
  Cases cases;
  Bytes bytes = 0;
  for (const OpId id : trace.ops.ids()) {
    const Op op = trace.ops[id];
    if (!crossesLink(op) || op.bytes > kSmall) {
      continue;
    }
    cases.add(id, {}, {op.start, op.end});
    bytes += op.bytes;
    if (cases.count > 1) {  // One copy would still be needed.
      cases.relief.ops.emplace_back(id, op.end - op.start);
      if (op.call && op.graphNode == 0 && !seen.graph.canBlock(op.call)) {
        cases.relief.calls.emplace_back(op.call,
                                        trace.calls[op.call].end - trace.calls[op.call].start);
      }
    }
  }
  if (cases.count < kMany) {
    return {};
  }
  cases.finding.message = fmt::format(
      "{} of {} on average moved {} at {}. At that size, a copy's fixed cost outweighs its bytes.",
      counted(cases.count, "copy", "copies"), formatBytes(bytes / cases.count), formatBytes(bytes),
      rateOf(bytes, cases.total));
  cases.finding.advice =
      "Gather the data in one pinned buffer, and move it in fewer, larger copies.";
  return cases;
}

Cases pageFaults(const Evidence& seen) {
  const Trace& trace = seen.trace;
  Cases cases;
  for (const OverheadId id : trace.overheads.ids()) {
    if (const Overhead faults = trace.overheads[id]; faults.kind == OverheadKind::PageFaults) {
      cases.add({}, {}, {faults.start, faults.end});
    }
  }
  if (cases.total <= kNoticeable) {
    return {};
  }
  const Nanos serving = cases.total;
  Nanos longest = 0;
  for (const Wait wait : seen.waits.ofOps) {
    if (wait.cause == Cause::PageFault) {
      cases.finding.ops.emplace_back(wait.waiter);
      cases.finding.worstOp =
          wait.time.duration() > longest ? OpId(wait.waiter) : cases.finding.worstOp;
      longest = std::max(longest, wait.time.duration());
      // A prefetch moves the same pages about five times as fast.
      cases.relief.ops.emplace_back(OpId(wait.waiter), wait.time.duration() * 4 / 5);
    }
  }
  cases.finding.message = fmt::format(
      "Kernels touched managed memory that was not on their GPU, and the driver spent {} serving "
      "their page faults.",
      formatDuration(serving));
  cases.finding.advice =
      "Move the memory ahead of its use with cudaMemPrefetchAsync, or use device memory and "
      "copies.";
  return cases;
}

}  // namespace streamscope::detect
