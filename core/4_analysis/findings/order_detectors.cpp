// The findings in which work took turns on the GPU.

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "core/1_base/text.h"
#include "core/3_trace/order/tolerances.h"
#include "core/4_analysis/figures/early_starts.h"
#include "core/4_analysis/findings/detectors.h"
#include "core/4_analysis/waits/engines.h"

namespace streamscope::detect {
namespace {

Detection waitsFor(const Evidence& seen, Cause cause) {
  Detection found;
  for (const Wait wait : seen.scope.waitsOfOps()) {
    if (wait.cause == cause && wait.time.duration() > kNoticeable) {
      found.add(wait);
    }
  }
  return found;
}

/// "3 operations waited up to 1.2 ms".
std::string whoWaited(const Finding& finding, std::string_view noun, std::string_view plural = {}) {
  return fmt::format("{} waited {}{}", counted(finding.cases.size(), noun, plural),
                     finding.cases.size() > 1 ? "up to " : "",
                     formatDuration(finding.worst.time.duration()));
}

/// No fix gives an engine more time. It can only change who goes first, and that helps only the
/// last in each line of waiters on the critical path.
void letCriticalWorkGoFirst(const Evidence& seen, Cause cause, Detection& found) {
  Relief& relief = found.relief;
  if (found.count() == 0) {
    return;
  }
  found.mostSaving = seen.path.byCause[cause];
  OpId previous;
  for (std::size_t i = seen.path.pieces.size(); i-- > 0;) {
    const CriticalPath::Piece piece = seen.path.pieces[i];
    if (piece.cause != cause || !seen.scope.has(piece.time.start)) {
      previous = piece.op;
    } else if (previous && piece.op != previous) {
      relief.swaps.emplace_back(std::exchange(previous, {}), piece.op);
    }
  }
  std::erase_if(relief.swaps, [](const auto& swap) { return !swap.second; });
}

/// A stream's or a GPU's time on the SMs, in uploads and in downloads.
struct Busy {
  std::array<Nanos, 3> byEngine{};

  [[nodiscard]] Nanos kernels() const { return byEngine[0]; }
  [[nodiscard]] Nanos copies() const { return byEngine[1] + byEngine[2]; }
};

/// By stream.
std::vector<Busy> busyTimesOf(const Trace& trace, const EarlyStarts& early, const auto& ops) {
  std::vector<Busy> streams(trace.streams.size());
  for (const OpId id : ops) {
    const Op op = trace.ops[id];
    if (const auto engine = static_cast<std::size_t>(engineOf(op));
        engine < Busy().byEngine.size() && op.migration == Migration::None) {
      streams[op.stream.value()].byEngine.at(engine) += early.workOf(id).duration();
    }
  }
  return streams;
}

Detection defaultStreamWaits(const Evidence& seen) {
  Detection found = waitsFor(seen, Cause::DefaultStream);
  found.relief.links = Cause::DefaultStream;
  return found;
}

std::string describeDefaultStreamWaits(const Finding& finding, const Trace& /*trace*/) {
  return whoWaited(finding, "operation") +
         " because the legacy default stream takes turns with every blocking stream.";
}

Detection singleStream(const Evidence& seen) {
  const Trace& trace = seen.trace;
  const EarlyStarts early(trace);
  const std::vector<Busy> streams = busyTimesOf(trace, early, seen.scope.ops());
  std::vector<Busy> devices(trace.devices.size());
  for (const StreamId id : trace.streams.ids()) {
    auto& sums = devices[trace.streams[id].device.value()].byEngine;
    std::ranges::transform(sums, streams[id.value()].byEngine, sums.begin(), std::plus());
  }
  const auto hasNearlyAll = [&](StreamId id) {
    const Busy& own = streams[id.value()];
    const Busy& all = devices[trace.streams[id].device.value()];
    return std::min(own.kernels(), own.copies()) > kNoticeable &&
           5 * own.kernels() >= 4 * all.kernels() && 5 * own.copies() >= 4 * all.copies();
  };
  Detection found;
  for (const OpId id : seen.scope.ops()) {
    const Op op = trace.ops[id];
    if (engineOf(op) > Engine::Download || op.graphNode != 0 || !hasNearlyAll(op.stream)) {
      continue;
    }
    if (engineOf(op) != Engine::Sms) {  // Whichever takes longer, it is the copies that must move.
      found.add({id, {}, {op.start, op.end}});
    }
    // At best, all else hides behind the engine with the most to do.
    const auto& byEngine = streams[op.stream.value()].byEngine;
    if (static_cast<std::ptrdiff_t>(engineOf(op)) !=
        std::ranges::max_element(byEngine) - byEngine.begin()) {
      found.relief.ops.emplace_back(id, early.workOf(id).duration());
      // No other stream takes the staging off the host.
      if (isPageableTransfer(op) && op.call && seen.graph.canBlock(op.call)) {
        found.relief.calls.emplace_back(op.call, op.start - op.end);
      }
    }
  }
  found.leastSaving = std::max(kNoticeable, seen.wall / 20);
  return found;
}

std::string describeSingleStream(const Finding& finding, const Trace& trace) {
  const StreamId named = trace.ops[finding.cases[finding.cases.size() - 1].op].stream;
  const std::size_t first = finding.phase == Phase::Steady ? finding.ops.front().value() : 0;
  const std::size_t end =
      finding.phase == Phase::Steady ? finding.ops.back().value() + 1 : trace.ops.size();
  const Busy busy = busyTimesOf(trace, EarlyStarts(trace), Indices<Op>(first, end))[named.value()];
  return fmt::format(
      "Copies ({}) and kernels ({}) take turns in the stream '{}', although the GPU has separate "
      "engines for them.",
      formatDuration(busy.copies()), formatDuration(busy.kernels()), trace.streamName(named));
}

Detection falseDependencies(const Evidence& seen) {
  Detection found = waitsFor(seen, Cause::HardwareQueue);
  found.relief.links = Cause::HardwareQueue;
  return found;
}

std::string describeFalseDependencies(const Finding& finding, const Trace& /*trace*/) {
  return whoWaited(finding, "operation") +
         " behind another stream's work in a hardware queue, which starts its entries in the order "
         "of issue. No rule of CUDA's orders them.";
}

Detection copyEngineWaits(const Evidence& seen) {
  Detection found = waitsFor(seen, Cause::CopyEngine);
  letCriticalWorkGoFirst(seen, Cause::CopyEngine, found);
  return found;
}

std::string describeCopyEngineWaits(const Finding& finding, const Trace& trace) {
  const StreamId stream = trace.ops[finding.worst.op].stream;
  const bool hasOneEngine = trace.devices[trace.streams[stream].device].copyEngines == 1;
  return fmt::format(
      "{} for a copy engine. {} take turns, whatever their streams.",
      whoWaited(finding, "copy", "copies"),
      hasOneEngine ? "This GPU has only one, so all copies" : "Copies in one direction");
}

Detection fullGpu(const Evidence& seen) {
  Detection found = waitsFor(seen, Cause::SmResources);
  letCriticalWorkGoFirst(seen, Cause::SmResources, found);
  return found;
}

std::string describeFullGpu(const Finding& finding, const Trace& /*trace*/) {
  return whoWaited(finding, "operation") +
         " for room on the SMs, whose threads or shared memory other kernels had taken.";
}

Detection callbackStalls(const Evidence& seen) {
  const Trace& trace = seen.trace;
  Detection found;
  std::vector<bool> relieved(trace.ops.size());
  for (const Wait wait : seen.scope.waitsOfOps()) {
    if (!wait.blocker || trace.ops[wait.blocker].kind != OpKind::Callback) {
      continue;
    }
    const Op callback = trace.ops[wait.blocker];
    const Wait last = seen.waits.of(wait.blocker).back();
    const Nanos from = last.isWakeUp() ? last.time.start : callback.start;
    if (const TimeRange stall{std::max(from, wait.time.start), wait.time.end};
        stall.duration() > kNoticeable) {
      found.add({OpId(wait.waiter), {}, stall, wait.blocker});
      found.finding.ops.push_back(wait.blocker);
      if (!relieved[wait.blocker.value()]) {
        relieved[wait.blocker.value()] = true;
        found.relief.ops.emplace_back(wait.blocker, callback.end - from);
      }
    }
  }
  return found;
}

std::string describeCallbackStalls(const Finding& finding, const Trace& /*trace*/) {
  return whoWaited(finding, "operation") +
         " for callbacks. A callback holds its stream until a host thread has woken and run it, "
         "and one thread runs those of all streams.";
}

constexpr auto kOrderDetectors = std::to_array<Detector>({
    {FindingKind::DefaultStream, "The default stream", defaultStreamWaits,
     describeDefaultStreamWaits,
     "Create the streams with cudaStreamNonBlocking, or keep work off the default stream. Order "
     "what really depends on other work with events."},
    {FindingKind::SingleStream, "All work in one stream", singleStream, describeSingleStream,
     "Cut the data into chunks and spread them over several streams, so that one chunk's copy "
     "overlaps another's kernel."},
    {FindingKind::FalseDependency, "A shared hardware queue", falseDependencies,
     describeFalseDependencies,
     "Raise CUDA_DEVICE_MAX_CONNECTIONS (8 by default, at most 32), use fewer streams, or issue "
     "to the streams in turn."},
    {FindingKind::CopyEngine, "A busy copy engine", copyEngineWaits, describeCopyEngineWaits,
     "Issue first the copy that has the most work behind it, or copy less data. More streams "
     "cannot help."},
    {FindingKind::GpuFull, "A full GPU", fullGpu, describeFullGpu,
     "Give urgent work a stream of higher priority, or issue it first. Kernels that fill the GPU "
     "gain nothing from more streams."},
    {FindingKind::CallbackStall, "Waiting for callbacks", callbackStalls, describeCallbackStalls,
     "Let a callback only signal a thread of your own, or put it on a side stream behind an "
     "event."},
});

}  // namespace

std::span<const Detector> orderDetectors() {
  return kOrderDetectors;
}

}  // namespace streamscope::detect
