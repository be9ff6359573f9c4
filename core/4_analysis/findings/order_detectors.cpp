// The findings in which work took turns on the GPU.

#include <algorithm>

#include <fmt/core.h>

#include "core/1_base/text.h"
#include "core/3_trace/order/tolerances.h"
#include "core/4_analysis/figures/early_starts.h"
#include "core/4_analysis/findings/detectors.h"
#include "core/4_analysis/waits/engines.h"

namespace streamscope::detect {
namespace {

Cases waitsFor(const Evidence& seen, Cause cause) {
  Cases cases;
  for (const Wait wait : seen.waits.ofOps) {
    if (wait.cause == cause && wait.time.duration() > kNoticeable) {
      cases.add(wait);
    }
  }
  return cases;
}

/// "3 operations waited up to 1.2 ms".
std::string whoWaited(const Cases& cases, std::string_view noun, std::string_view plural = {}) {
  return fmt::format("{} waited {}{}", counted(cases.count, noun, plural),
                     cases.count > 1 ? "up to " : "",
                     formatDuration(cases.finding.place.duration()));
}

/// No fix gives an engine more time. It can only change who goes first, and that helps only the
/// last in each line of waiters on the critical path.
void letCriticalWorkGoFirst(const Evidence& seen, Cause cause, Cases& cases) {
  Relief& relief = cases.relief;
  cases.mostSaving = seen.path.byCause[cause];
  OpId previous;
  for (std::size_t i = seen.path.pieces.size(); i-- > 0;) {
    const CriticalPath::Piece piece = seen.path.pieces[i];
    if (piece.cause != cause) {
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

}  // namespace

Cases defaultStreamWaits(const Evidence& seen) {
  Cases cases = waitsFor(seen, Cause::DefaultStream);
  cases.relief.links = Cause::DefaultStream;
  cases.finding.message =
      whoWaited(cases, "operation") +
      " because the legacy default stream takes turns with every blocking stream.";
  cases.finding.advice =
      "Create the streams with cudaStreamNonBlocking, or keep work off the default stream. Order "
      "what really depends on other work with events.";
  return cases;
}

Cases singleStream(const Evidence& seen) {
  const Trace& trace = seen.trace;
  const EarlyStarts early(trace);
  std::vector<Busy> streams(trace.streams.size());
  std::vector<Busy> devices(trace.devices.size());
  for (const OpId id : trace.ops.ids()) {
    const Op op = trace.ops[id];
    if (const auto engine = static_cast<std::size_t>(engineOf(op));
        engine < Busy().byEngine.size() && op.migration == Migration::None) {
      const Nanos time = early.workOf(id).duration();
      streams[op.stream.value()].byEngine.at(engine) += time;
      devices[trace.streams[op.stream].device.value()].byEngine.at(engine) += time;
    }
  }
  const auto hasNearlyAll = [&](StreamId id) {
    const Busy& own = streams[id.value()];
    const Busy& all = devices[trace.streams[id].device.value()];
    return std::min(own.kernels(), own.copies()) > kNoticeable &&
           5 * own.kernels() >= 4 * all.kernels() && 5 * own.copies() >= 4 * all.copies();
  };
  Cases cases;
  StreamId named;
  for (const OpId id : trace.ops.ids()) {
    const Op op = trace.ops[id];
    if (engineOf(op) > Engine::Download || op.graphNode != 0 || !hasNearlyAll(op.stream)) {
      continue;
    }
    // At best, all else hides behind the engine with the most to do.
    const auto& byEngine = streams[op.stream.value()].byEngine;
    if (static_cast<std::ptrdiff_t>(engineOf(op)) !=
        std::ranges::max_element(byEngine) - byEngine.begin()) {
      cases.add(id, {}, {op.start, op.end});
      cases.relief.ops.emplace_back(id, early.workOf(id).duration());
      named = op.stream;
    }
  }
  if (cases.count == 0) {
    return cases;
  }
  cases.leastSaving = std::max(kNoticeable, seen.wall / 20);
  cases.finding.message = fmt::format(
      "Copies ({}) and kernels ({}) take turns in the stream '{}', although the GPU has separate "
      "engines for them.",
      formatDuration(streams[named.value()].copies()),
      formatDuration(streams[named.value()].kernels()), trace.streamName(named));
  cases.finding.advice =
      "Cut the data into chunks and deal them out to several streams, so that one chunk's copy "
      "overlaps another's kernel.";
  return cases;
}

Cases falseDependencies(const Evidence& seen) {
  Cases cases = waitsFor(seen, Cause::HardwareQueue);
  cases.relief.links = Cause::HardwareQueue;
  cases.finding.message =
      whoWaited(cases, "operation") +
      " behind another stream's work in a hardware queue, which starts its entries in the order "
      "of issue. No rule of CUDA's orders them.";
  cases.finding.advice =
      "Raise CUDA_DEVICE_MAX_CONNECTIONS (8 by default, at most 32), use fewer streams, or issue "
      "to the streams in turn.";
  return cases;
}

Cases copyEngineWaits(const Evidence& seen) {
  Cases cases = waitsFor(seen, Cause::CopyEngine);
  letCriticalWorkGoFirst(seen, Cause::CopyEngine, cases);
  const Trace& trace = seen.trace;
  const OpId worst = cases.finding.worstOp;
  const bool hasOneEngine =
      worst && trace.devices[trace.streams[trace.ops[worst].stream].device].copyEngines == 1;
  cases.finding.message = fmt::format(
      "{} for a copy engine. {} take turns, whatever their streams.",
      whoWaited(cases, "copy", "copies"),
      hasOneEngine ? "This GPU has only one, so all copies" : "Copies in one direction");
  cases.finding.advice =
      "Issue first the copy that has the most work behind it, or move less. More streams cannot "
      "help.";
  return cases;
}

Cases fullGpu(const Evidence& seen) {
  Cases cases = waitsFor(seen, Cause::SmResources);
  letCriticalWorkGoFirst(seen, Cause::SmResources, cases);
  cases.finding.message =
      whoWaited(cases, "operation") +
      " for room on the SMs, whose threads or shared memory other kernels had taken.";
  cases.finding.advice =
      "Give urgent work a stream of higher priority, or issue it first. Kernels that fill the GPU "
      "gain nothing from more streams.";
  return cases;
}

Cases callbackStalls(const Evidence& seen) {
  const Trace& trace = seen.trace;
  Cases cases;
  std::vector<bool> relieved(trace.ops.size());
  for (const Wait wait : seen.waits.ofOps) {
    if (!wait.blocker || trace.ops[wait.blocker].kind != OpKind::Callback) {
      continue;
    }
    const Op callback = trace.ops[wait.blocker];
    const Wait last = seen.waits.of(wait.blocker).back();
    const Nanos from = last.isWakeUp() ? last.time.start : callback.start;
    if (const TimeRange stall{std::max(from, wait.time.start), wait.time.end};
        stall.duration() > kNoticeable) {
      cases.add(OpId(wait.waiter), {}, stall);
      cases.finding.ops.push_back(wait.blocker);
      if (!relieved[wait.blocker.value()]) {
        relieved[wait.blocker.value()] = true;
        cases.relief.ops.emplace_back(wait.blocker, callback.end - from);
      }
    }
  }
  cases.finding.message =
      whoWaited(cases, "operation") +
      " for callbacks. A callback holds its stream until a host thread has woken and run it, and "
      "one thread runs those of all streams.";
  cases.finding.advice =
      "Let a callback only signal a thread of your own, or put it on a side stream behind an "
      "event.";
  return cases;
}

}  // namespace streamscope::detect
