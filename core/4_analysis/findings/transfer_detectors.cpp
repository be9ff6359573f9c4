// The findings in which data moved slowly.

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "core/1_base/text.h"
#include "core/3_trace/order/call_facts.h"
#include "core/3_trace/order/tolerances.h"
#include "core/4_analysis/figures/link_speed.h"
#include "core/4_analysis/findings/detectors.h"

namespace streamscope::detect {
namespace {

Detection stridedCopies(const Evidence& seen) {
  constexpr Bytes kWideEnough = 1024;
  constexpr Nanos kPageableIsSlowerBy = 8;
  const Trace& trace = seen.trace;
  std::optional<LinkSpeed> link;
  Detection found;
  for (const OpId id : seen.scope.ops()) {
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
      found.add({id, {}, {start, op.end + hostPart}});
      const Nanos onEngine = std::min(took - packed, op.end - start);
      found.relief.ops.emplace_back(id, onEngine);
      if (staged) {
        found.relief.calls.emplace_back(op.call, took - packed - onEngine);
      }
    }
  }
  return found;
}

std::string describeStridedCopies(const Finding& finding, const Trace& trace) {
  const Bytes bytes = bytesOf(finding, trace);
  Bytes narrowest = bytes;
  for (const Case each : finding.cases) {
    const Op op = trace.ops[each.op];
    narrowest = std::min(narrowest, op.bytes / std::max(op.rows, 1U));
  }
  return fmt::format("{} with rows as narrow as {} moved {} at {}. Each row has a fixed cost.",
                     counted(finding.cases.size(), "2D copy", "2D copies"), formatBytes(narrowest),
                     formatBytes(bytes), rateOf(bytes, finding.total));
}

/// A program's download of one value between kernels is for the host to read, which is a stall.
bool couldBeGathered(const Evidence& seen, OpId id) {
  const Op op = seen.trace.ops[id];
  const bool followsDownload =
      id.value() > 0 && isSmallDownload(seen.trace.ops[OpId(id.value() - 1)]);
  return isSmallCopy(op) && (!seen.trace.isOfProgram() || !isSmallDownload(op) || followsDownload);
}

Detection smallCopies(const Evidence& seen) {
  constexpr std::size_t kMany = 16;
  const Trace& trace = seen.trace;
  Detection found;
  for (const OpId id : seen.scope.ops()) {
    if (couldBeGathered(seen, id)) {
      found.add({id, {}, {trace.ops[id].start, trace.ops[id].end}});
    }
  }
  if (found.count() < std::max(kMany, 4 * seen.scope.iterations())) {
    return {};
  }
  const LinkSpeed link(trace);
  const std::size_t perIteration = (found.count() - 1) / seen.scope.iterations() + 1;
  const Bytes bytes = bytesOf(found.finding, trace) / seen.scope.iterations();
  std::size_t number = 0;
  for (const OpId id : found.finding.ops) {
    const Op op = trace.ops[id];
    if (number++ % perIteration == 0) {  // It stays, and moves the data of all.
      found.relief.ops.emplace_back(id, op.end - op.start - link.timeFor(bytes));
      continue;
    }
    dropOp(seen, id, found.relief);
    if (const CallId sync =
            trace.isOfProgram() && op.graphNode == 0 ? syncAfter(seen, op.call) : CallId()) {
      dropCall(seen, sync, found.relief);
    }
  }
  return found;
}

std::string describeSmallCopies(const Finding& finding, const Trace& trace) {
  const Bytes bytes = bytesOf(finding, trace);
  return fmt::format(
      "{} of {} on average moved {} at {}. At that size, a copy's fixed cost outweighs its bytes.",
      counted(finding.cases.size(), "copy", "copies"), formatBytes(bytes / finding.cases.size()),
      formatBytes(bytes), rateOf(bytes, finding.total));
}

Detection pageFaults(const Evidence& seen) {
  const Trace& trace = seen.trace;
  Detection found;
  for (const Overhead overhead : trace.overheads) {
    if (overhead.kind == OverheadKind::PageFaults && seen.scope.has(overhead.start)) {
      found.add({{}, {}, {overhead.start, overhead.end}});
    }
  }
  if (found.finding.total <= kNoticeable) {
    return {};
  }
  Nanos longest = 0;
  for (const Wait wait : seen.scope.waitsOfOps()) {
    if (wait.cause == Cause::PageFault) {
      found.finding.ops.emplace_back(wait.waiter);
      found.finding.worst.op =
          wait.time.duration() > longest ? OpId(wait.waiter) : found.finding.worst.op;
      longest = std::max(longest, wait.time.duration());
      // A prefetch moves the same pages about five times as fast.
      found.relief.ops.emplace_back(OpId(wait.waiter), wait.time.duration() * 4 / 5);
    }
  }
  return found;
}

std::string describePageFaults(const Finding& finding, const Trace& /*trace*/) {
  return fmt::format(
      "Kernels touched managed memory that was not on their GPU, and the driver spent {} serving "
      "their page faults.",
      formatDuration(finding.total));
}

constexpr auto kTransferDetectors = std::to_array<Detector>({
    {FindingKind::StridedCopy, "Narrow rows", stridedCopies, describeStridedCopies,
     "Cut tiles into bands of whole rows, or pack the data and move it in one contiguous copy."},
    {FindingKind::SmallCopies, "Small copies", smallCopies, describeSmallCopies,
     "Gather the data in one pinned buffer, and move it in fewer, larger copies."},
    {FindingKind::PageFaults, "Page faults", pageFaults, describePageFaults,
     "Move the memory ahead of its use with cudaMemPrefetchAsync, or use device memory and "
     "copies."},
});

}  // namespace

std::span<const Detector> transferDetectors() {
  return kTransferDetectors;
}

}  // namespace streamscope::detect
