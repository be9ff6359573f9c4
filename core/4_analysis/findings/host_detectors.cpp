// The findings in which the host was held, or was too slow.

#include <algorithm>

#include <fmt/core.h>

#include "core/1_base/text.h"
#include "core/3_trace/order/call_facts.h"
#include "core/3_trace/order/tolerances.h"
#include "core/4_analysis/figures/link_speed.h"
#include "core/4_analysis/findings/detectors.h"

namespace streamscope::detect {
namespace {

/// What a call takes that only hands work over.
constexpr Nanos kQuickCall = 5 * kMicrosecond;

/// A case for each wait of the host with that cause, and the operation that it waited for.
Cases hostWaits(const Evidence& seen, Cause cause, Nanos longerThan) {
  Cases cases;
  for (const Wait wait : seen.waits.ofCalls) {
    if (wait.cause == cause && wait.time.duration() > longerThan) {
      cases.add(wait.blocker, CallId(wait.waiter), wait.time);
    }
  }
  return cases;
}

/// Likewise, for time that the driver spent within a call, all of which a fix would take off it.
Cases driverStalls(const Evidence& seen, Cause cause) {
  Cases cases = hostWaits(seen, cause, 0);
  for (const Wait wait : seen.waits.ofCalls) {
    if (wait.cause == cause) {
      cases.relief.calls.emplace_back(CallId(wait.waiter), wait.time.duration());
    }
  }
  return cases;
}

/// From when the call could have returned to when it did.
Nanos ownTimeOf(const Evidence& seen, CallId id) {
  const Call call = seen.trace.calls[id];
  return call.end -
         (seen.graph.canBlock(id) ? seen.graph.readyTime(seen.graph.nodeOf(id)) : call.start);
}

std::string_view nameOfWorst(const Evidence& seen, const Cases& cases) {
  return seen.trace.strings[seen.trace.calls[cases.finding.worstCall].name];
}

}  // namespace

Cases pageableCopies(const Evidence& seen) {
  const Trace& trace = seen.trace;
  std::optional<LinkSpeed> link;
  CalledFunctions functions(trace);
  Cases cases;
  Bytes bytes = 0;
  Nanos held = 0;
  for (const OpId id : trace.ops.ids()) {
    const Op op = trace.ops[id];
    if (!isPageableTransfer(op)) {
      continue;
    }
    link = link ? link : LinkSpeed(trace);
    cases.add(id, {}, {op.start, op.end});
    bytes += op.bytes;
    const Wait last = seen.waits.of(id).back();
    const Nanos staging = last.cause == Cause::Launch ? last.time.duration() - 2 * kQuickCall : 0;
    cases.relief.ops.emplace_back(id,
                                  std::max<Nanos>(op.end - op.start - link->timeFor(op.bytes), 0) +
                                      std::max<Nanos>(staging, 0));
    if (op.call && op.graphNode == 0) {
      held += trace.calls[op.call].end - trace.calls[op.call].start;
      cases.relief.calls.emplace_back(op.call, ownTimeOf(seen, op.call) - kQuickCall);
      if (functions[op.call].waitsFor != WaitsFor::OwnWork) {
        cases.relief.freedCalls.push_back(op.call);
      }
    }
  }
  cases.finding.message = fmt::format(
      "{} of pageable memory moved {} at {}, and held the host for {}. CUDA passes such memory "
      "through a pinned buffer of its own, and the calling thread does the work.",
      counted(cases.count, "copy", "copies"), formatBytes(bytes), rateOf(bytes, cases.total),
      formatDuration(held));
  cases.finding.advice =
      "Allocate the host buffer with cudaMallocHost, or pin it once with cudaHostRegister.";
  return cases;
}

Cases implicitSyncs(const Evidence& seen) {
  Cases cases = hostWaits(seen, Cause::ImplicitSync, kNoticeable);
  if (cases.count == 0) {
    return cases;
  }
  cases.relief.links = Cause::ImplicitSync;
  cases.finding.message = fmt::format(
      "{} such as {} waited {} in all for the whole GPU to go idle, and issued nothing meanwhile.",
      counted(cases.count, "call"), nameOfWorst(seen, cases), formatDuration(cases.total));
  cases.finding.advice =
      "Use cudaMallocAsync and cudaFreeAsync, or keep the memory and release it at the end.";
  return cases;
}

/// A trace does not show what data work needs. It shows that work of another stream started the
/// moment that it was issued, and that a wait for something else had kept it from being issued.
Cases earlySyncs(const Evidence& seen) {
  const Trace& trace = seen.trace;
  Cases cases;
  std::vector<std::optional<Wait>> lastSync(trace.threads.size());
  auto next = seen.waits.ofCalls.begin();
  for (const OpId id : trace.ops.ids()) {
    const Op op = trace.ops[id];
    for (; op.call && next != seen.waits.ofCalls.end() && (*next).waiter < op.call.value();
         ++next) {
      if (const Wait wait = *next; wait.blocker && wait.time.duration() > kNoticeable) {
        lastSync[trace.calls[CallId(wait.waiter)].thread.value()] =
            isRule(wait.cause) ? std::optional(wait) : std::nullopt;
      }
    }
    if (!op.call) {
      continue;
    }
    std::optional<Wait>& sync = lastSync[trace.calls[op.call].thread.value()];
    if (sync && seen.waits.releaseOf(id).cause == Cause::Launch &&
        trace.ops[sync->blocker].stream != op.stream) {
      cases.add(id, CallId(sync->waiter), sync->time);
      cases.relief.freedCalls.emplace_back(sync->waiter);
      sync.reset();
    }
  }
  if (cases.count == 0) {
    return cases;
  }
  cases.leastSaving = kNoticeable;
  cases.finding.message = fmt::format(
      "The host waited {} in {} such as {}, and only then issued work to other streams, which "
      "could have started at once.",
      formatDuration(cases.total), counted(cases.count, "call"), nameOfWorst(seen, cases));
  cases.finding.advice =
      "Issue independent work first, and wait afterwards. Where later work does need the result, "
      "let its stream wait for an event instead of the host.";
  return cases;
}

Cases blockingLaunches(const Evidence& seen) {
  Cases cases = hostWaits(seen, Cause::LaunchBlocking, 0);
  cases.relief.links = Cause::LaunchBlocking;
  cases.finding.message = fmt::format(
      "{} did not return until the kernel had ended, which held the host for {}. Nothing issued "
      "later can overlap such a kernel.",
      counted(cases.count, "launch", "launches"), formatDuration(cases.total));
  cases.finding.advice =
      "Unset CUDA_LAUNCH_BLOCKING, and any timing or debugging switch that does the same.";
  return cases;
}

Cases launchBound(const Evidence& seen) {
  constexpr Nanos kShort = 50 * kMicrosecond;  // For a kernel, and from one launch to the next.
  constexpr std::size_t kMany = 20;
  const Trace& trace = seen.trace;
  Cases cases;
  Nanos running = 0;
  for (const OpId id : trace.ops.ids()) {
    const Op op = trace.ops[id];
    if (op.kind != OpKind::Kernel || op.end - op.start > kShort || !op.call || op.graphNode != 0 ||
        seen.graph.canBlock(op.call) || seen.waits.releaseOf(id).cause != Cause::Launch) {
      continue;
    }
    const CallId before = seen.graph.callBefore(op.call);
    if (!before || trace.calls[before].kind == CallKind::HostWork) {
      continue;
    }
    if (const TimeRange launch{trace.calls[before].end, trace.calls[op.call].end};
        launch.duration() <= kShort) {
      cases.add(id, {}, launch);
      cases.relief.calls.emplace_back(op.call, launch.duration() - kMicrosecond);
      running += op.end - op.start;
    }
  }
  if (cases.count < kMany) {
    return {};
  }
  const auto each = [&](Nanos time) {
    return formatDuration(time / static_cast<Nanos>(cases.count));
  };
  cases.leastSaving = seen.wall / 10;
  cases.finding.message = fmt::format(
      "{} each took {} to launch and {} to run, and started as soon as they were issued: the GPU "
      "was waiting for the host.",
      counted(cases.count, "kernel"), each(cases.total), each(running));
  cases.finding.advice =
      "Capture them in a CUDA graph, or give each kernel more to do by fusing or batching.";
  return cases;
}

Cases fullLaunchQueue(const Evidence& seen) {
  Cases cases = driverStalls(seen, Cause::LaunchQueueFull);
  cases.finding.message = fmt::format(
      "The host was so far ahead that a launch queue filled, and {} waited {} for room. Meanwhile "
      "it could issue nothing to other streams.",
      counted(cases.count, "call"), formatDuration(cases.total));
  cases.finding.advice =
      "Issue to the streams in turn, or launch a graph. If the host has nothing else to do, this "
      "costs nothing.";
  return cases;
}

Cases lazyLoads(const Evidence& seen) {
  Cases cases = driverStalls(seen, Cause::ModuleLoad);
  const std::size_t loads = cases.count;
  const Nanos loading = cases.total;
  if (loads == 0) {
    return cases;
  }
  cases.relief.links = Cause::ModuleLoad;
  std::size_t held = 0;
  for (const Wait wait : seen.waits.ofOps) {
    if (wait.cause == Cause::ModuleLoad) {
      cases.add(wait);
      held += wait.blocker ? 1 : 0;
    }
  }
  cases.finding.message = fmt::format(
      "CUDA loaded code at its first use {}, which took {}.{}", counted(loads, "time"),
      formatDuration(loading),
      held == 0
          ? ""
          : fmt::format(" A load waits for all work that the GPU already has, and so held up {}.",
                        counted(held, "operation")));
  cases.finding.advice = "Launch each kernel once beforehand, or set CUDA_MODULE_LOADING=EAGER.";
  return cases;
}

}  // namespace streamscope::detect
