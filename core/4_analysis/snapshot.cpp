#include "core/4_analysis/snapshot.h"

#include <algorithm>

namespace streamscope {
namespace {

bool isForEngine(Cause cause) {
  return cause == Cause::CopyEngine || cause == Cause::SmResources || cause == Cause::KernelLimit ||
         cause == Cause::CallbackThread;
}

}  // namespace

std::optional<Wait> waitAt(const Waits& waits, OpId op, Nanos time) {
  const WaitSpan all = waits.of(op);
  const auto found = std::ranges::find_if(
      all, [&](const Wait& wait) { return wait.time.start <= time && time < wait.time.end; });
  return found == all.end() ? std::nullopt : std::optional(*found);
}

Snapshot snapshotAt(const AnalysedTrace& run, Nanos time) {
  const Trace& trace = run.trace;
  Snapshot snapshot{.calls = std::vector<CallId>(trace.threads.size()),
                    .streams = std::vector<Snapshot::Holder>(trace.streams.size())};
  for (const CallId id : trace.calls.ids()) {
    if (const Call call = trace.calls[id]; call.start <= time && time < call.end) {
      snapshot.calls[call.thread.value()] = id;
    }
  }

  std::vector<std::optional<Snapshot::EngineHolder>> engines(engineCount(trace));
  for (const OpId id : trace.ops.ids()) {
    const Op op = trace.ops[id];
    auto& engine = engines[engineNumber(trace, op)];
    if (!engine) {
      engine = {trace.streams[op.stream].device, engineOf(op)};
    }
    Snapshot::Holder& stream = snapshot.streams[op.stream.value()];
    if (op.start <= time && time < op.end) {
      stream.running.push_back(id);
      engine->holds.running.push_back(id);
    } else if (time < op.start && op.call && trace.calls[op.call].start <= time) {
      stream.queued.push_back(id);
      if (const auto wait = waitAt(run.analysis.waits, id, time);
          wait && isForEngine(wait->cause)) {
        engine->holds.queued.push_back(id);
      }
    }
  }
  for (auto& engine : engines) {
    if (engine) {
      snapshot.engines.push_back(std::move(*engine));
    }
  }
  return snapshot;
}

Nanos nextMoment(const Trace& trace, Nanos time, int direction) {
  const TimeRange extent = extentOf(trace);
  std::vector<Nanos> edges{extent.start, extent.end};
  for (const Op op : trace.ops) {
    edges.push_back(op.start);
    edges.push_back(op.end);
  }
  std::ranges::sort(edges);

  // A hand-over is not worth a stop of its own, unless the work is no longer than that.
  constexpr Nanos kLongestHandOver = 20 * kMicrosecond;
  const Nanos close =
      std::min(kLongestHandOver, extent.duration() / static_cast<Nanos>(8 * edges.size()));
  Nanos earlier = extent.start;
  for (auto edge = edges.begin(); edge != edges.end();) {
    edge = std::upper_bound(edge, edges.end(), *edge + close);
    const Nanos moment = *(edge - 1);
    if (direction > 0 ? moment > time : moment >= time) {
      return direction > 0 ? moment : earlier;
    }
    earlier = moment;
  }
  return extent.end;
}

}  // namespace streamscope
