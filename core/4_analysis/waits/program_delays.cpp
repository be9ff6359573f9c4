#include "core/4_analysis/waits/program_delays.h"

#include <algorithm>
#include <array>

#include "core/1_base/percentile.h"
#include "core/3_trace/order/call_facts.h"
#include "core/3_trace/order/tolerances.h"

namespace streamscope {
namespace {

constexpr Nanos kSlowestHandOver = 250 * kMicrosecond;

/// Three times what is usual in this trace, from one engine's work to the next in its stream.
Nanos longestHandOverIn(const Trace& trace) {
  std::vector<OpId> last(trace.streams.size());
  std::vector<Nanos> gaps;
  for (const OpId id : trace.ops.ids()) {
    const Op op = trace.ops[id];
    const OpId before = std::exchange(last[op.stream.value()], id);
    if (before && op.call && engineOf(trace.ops[before]) != engineOf(op)) {
      const Nanos ready = trace.ops[before].end;
      if (trace.calls[op.call].end < ready && op.start - ready < kSlowestHandOver) {
        gaps.push_back(op.start - ready);
      }
    }
  }
  constexpr std::size_t kEnoughToGoBy = 3;
  if (gaps.size() < kEnoughToGoBy) {
    return 0;
  }
  return std::min(3 * median(std::move(gaps), std::greater()), kSlowestHandOver);
}

}  // namespace

ProgramDelays::ProgramDelays(const Trace& trace, Contention& contention)
    : trace_(trace), contention_(contention), longestHandOver_(longestHandOverIn(trace)) {
  for (const Overhead overhead : trace.overheads) {
    if (overhead.kind == OverheadKind::ModuleLoad) {
      loads_.push_back({overhead.start, overhead.end});
    }
  }
  std::ranges::sort(loads_, {}, &TimeRange::start);
  CalledFunctions functions(trace);
  for (const CallId id : trace.calls.ids()) {
    if ((functions[id].issues == Issues::Callback || functions[id].issues == Issues::Prefetch) &&
        !trace.calls[id].stream) {
      unseenWork_.push_back(id);
    }
  }
}

std::uint32_t ProgramDelays::processOf(OpId id) const {
  return trace_.streams[trace_.ops[id].stream].process;
}

std::optional<Wait> ProgramDelays::behindOtherProcess(OpId id, TimeRange idle) {
  if (trace_.processes.size() < 2) {
    return std::nullopt;
  }
  const EngineLog& log =
      contention_.logOf(trace_.streams[trace_.ops[id].stream].device, Engine::Sms);
  const auto hadTheGpu = [&](const EngineLog::Entry& entry) {
    return processOf(entry.op) != processOf(id) && trace_.ops[entry.op].start < idle.end &&
           entry.end > idle.start - kSlowestHandOver;
  };
  for (const auto entries : {log.endedAfter(idle.end), log.endedBy(idle.end)}) {
    if (const auto found = std::find_if(entries.rbegin(), entries.rend(), hadTheGpu);
        found != entries.rend()) {
      return inferredWait(Cause::OtherProcess, idle, found->op);
    }
  }
  return std::nullopt;
}

std::optional<Wait> ProgramDelays::explain(OpId id, TimeRange gap, const Wait& before) {
  const Op op = trace_.ops[id];
  if (gap.duration() <= longestHandOver_) {
    return inferredWait(before.cause, gap, before.blocker, before.through);
  }
  std::optional<Wait> wait = behindMigration(trace_.streams[op.stream].device, gap);
  wait = wait ? wait : behindUnseenWork(id, gap);
  return wait || before.cause != Cause::Launch ? wait : inDriver(op, gap);
}

/// Such a call names no stream, so it counts for the next operation that its thread issues.
std::optional<Wait> ProgramDelays::behindUnseenWork(OpId id, TimeRange gap) const {
  const CallId own = trace_.ops[id].call;
  const CallId previous = id == OpId(0) ? CallId() : trace_.ops[OpId(id.value() - 1)].call;
  const auto next = std::ranges::lower_bound(unseenWork_, own);
  if (next == unseenWork_.begin()) {
    return std::nullopt;
  }
  const CallId unseen = *std::prev(next);
  return (!previous || unseen > previous) && trace_.calls[unseen].thread == trace_.calls[own].thread
             ? std::optional(inferredWait(Cause::StreamOrder, gap, {}, unseen))
             : std::nullopt;
}

std::optional<Wait> ProgramDelays::behindMigration(DeviceId device, TimeRange gap) {
  for (const Engine engine : {Engine::Upload, Engine::Download}) {
    const OpId last = contention_.lastEnded(device, engine, gap.end + kClockSkew,
                                            std::min(gap.duration(), kSlowestHandOver));
    if (last && trace_.ops[last].migration == Migration::Prefetch) {
      return inferredWait(Cause::StreamOrder, gap, last);
    }
  }
  return std::nullopt;
}

/// The driver can keep work back: within its call, while it loads a module, or, under Windows, in a
/// batch that it sends off later.
std::optional<Wait> ProgramDelays::inDriver(const Op& op, TimeRange gap) {
  constexpr Nanos kLongestBatching = kMillisecond;
  const auto nextLoad = std::ranges::upper_bound(loads_, gap.end, {}, &TimeRange::start);
  if (nextLoad != loads_.begin() && std::prev(nextLoad)->end + kHandOver >= gap.end) {
    return inferredWait(Cause::ModuleLoad, gap);
  }
  const DeviceId device = trace_.streams[op.stream].device;
  const bool wasIdle = std::ranges::none_of(
      std::array{Engine::Sms, Engine::Upload, Engine::Download, Engine::OtherCopy},
      [&](Engine engine) {
        const auto later = contention_.logOf(device, engine).endedAfter(gap.start);
        return std::ranges::any_of(
            later, [&](const auto& entry) { return trace_.ops[entry.op].start < gap.end; });
      });
  const bool isInCall = gap.end <= trace_.calls[op.call].end + kHandOver;
  return wasIdle && (isInCall || gap.duration() <= kLongestBatching)
             ? std::optional(inferredWait(Cause::Launch, gap))
             : std::nullopt;
}

}  // namespace streamscope
