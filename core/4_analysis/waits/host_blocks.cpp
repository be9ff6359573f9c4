#include "core/4_analysis/waits/host_blocks.h"

#include <algorithm>

#include "core/1_base/sort.h"
#include "core/3_trace/order/call_facts.h"
#include "core/3_trace/order/tolerances.h"

namespace streamscope {
namespace {

class HostBlockFinder {
 public:
  HostBlockFinder(const Trace& trace, const Dependencies& graph, Contention& contention)
      : trace_(trace), graph_(graph), contention_(contention), functions_(trace) {}

  void addOverhead(const Overhead& overhead) {
    const Call call = trace_.calls[overhead.call];
    const TimeRange time{std::max(overhead.start, call.start), std::min(overhead.end, call.end)};
    if (overhead.kind == OverheadKind::ModuleLoad) {
      // A library's kernel comes after its whole module, whose far longer load has no record.
      const bool loadsModule =
          trace_.isOfProgram() && call.kind == CallKind::Issue && graph_.callBefore(overhead.call);
      add(overhead.call,
          {.time = {loadsModule ? call.start : time.start, time.end}, .cause = Cause::ModuleLoad});
    } else if (overhead.kind == OverheadKind::LaunchQueueFull) {
      const OpId makingRoom =
          call.stream ? contention_.lastEnded(trace_.streams[call.stream].device, Engine::Sms,
                                              time.end + kClockSkew, time.duration() + kClockSkew)
                      : OpId();
      add(overhead.call, {.time = time, .blocker = makingRoom, .cause = Cause::LaunchQueueFull});
    }
  }

  void addBlocked(CallId id) {
    const Call call = trace_.calls[id];
    Wait wait{.time = {call.start, call.start}};
    CallId untimed;
    for (const auto [from, cause] : graph_.linksOf(graph_.nodeOf(id))) {
      const Dependencies::Node awaited = graph_[from];
      untimed = awaited.untimed ? awaited.untimed : untimed;
      if (cause != Cause::Launch && awaited.done > wait.time.end) {
        wait = {.time = {call.start, std::min(awaited.done, call.end)},
                .blocker = awaited.holder,
                .through = cause == Cause::OtherThread || awaited.isWholeGraph()
                               ? CallId(awaited.row)
                               : CallId(),
                .cause = cause};
      }
    }
    const bool isSpin = call.kind == CallKind::Sync && !functions_[id].isCuda();
    const Nanos left = call.end - wait.time.end;
    const bool onlyWaits = call.kind == CallKind::Sync;
    if (wait.cause != Cause::Unknown &&
        (wait.cause == Cause::PageableCopy || left <= (onlyWaits ? kResume : kHandOver) ||
         (wait.cause == Cause::OtherThread && left <= kLongestWakeUp))) {
      wait.time.end = call.end;
    }
    const TimeRange rest{wait.time.end, call.end};
    add(id, wait);
    if (rest.duration() <= kHandOver) {
      return;
    }
    if (isSpin) {
      add(id, spinOnKernel(rest));
    } else if (onlyWaits) {
      add(id, {.time = rest, .through = untimed, .cause = untimed ? Cause::Sync : Cause::Unknown});
    } else if (functions_[id].waitsFor != WaitsFor::DeviceImplicitly && isStaging(id)) {
      add(id, {.time = rest, .cause = Cause::PageableCopy});
    }
  }

  std::vector<Wait> waits;

 private:
  /// A call's own work comes just before its return.
  [[nodiscard]] bool isStaging(CallId id) const {
    const Dependencies::Node own = graph_[Dependencies::NodeId(graph_.nodeOf(id).value() - 1)];
    return own.kind == Dependencies::Kind::Op && isPageableTransfer(trace_.ops[OpId(own.row)]);
  }

  /// The flag was set by a kernel that ended then, or else by the only one that was running.
  Wait spinOnKernel(TimeRange time) {
    std::vector<OpId> running;
    for (const DeviceId device : trace_.devices.ids()) {
      if (const OpId ended = contention_.lastEnded(device, Engine::Sms, time.end + kClockSkew,
                                                   kRuleLead + kClockSkew)) {
        return {.time = time, .blocker = ended, .cause = Cause::Flag};
      }
      for (const EngineLog::Entry& later :
           contention_.logOf(device, Engine::Sms).endedAfter(time.end)) {
        if (trace_.ops[later.op].start < time.end) {
          running.push_back(later.op);
        }
      }
    }
    return running.size() == 1 ? Wait{.time = time, .blocker = running[0], .cause = Cause::Flag}
                               : Wait{.time = time};
  }

  void add(CallId id, Wait wait) {
    if (wait.time.duration() > kClockSkew) {
      wait.waiter = id.value();
      const bool isSure = wait.blocker && trace_.calls[id].basis == Basis::Recorded;
      wait.evidence = isRule(wait.cause) && isSure ? Evidence::Rule : Evidence::Inferred;
      wait.evidence = wait.cause == Cause::Unknown ? Evidence::None : wait.evidence;
      waits.push_back(wait);
    }
  }

  const Trace& trace_;
  const Dependencies& graph_;
  Contention& contention_;
  CalledFunctions functions_;
};

/// The driver's own stretches come first in a call, and the wait for the GPU is what remains.
void separate(std::vector<Wait>& waits) {
  for (std::size_t i = 1; i < waits.size(); ++i) {
    if (waits[i].waiter == waits[i - 1].waiter) {
      waits[i].time.start = std::max(waits[i].time.start, waits[i - 1].time.end);
    }
  }
  std::erase_if(waits, [](const Wait& wait) { return wait.time.duration() <= 0; });
}

}  // namespace

std::vector<Wait> findHostBlocks(const Trace& trace, const Dependencies& graph,
                                 Contention& contention) {
  HostBlockFinder finder(trace, graph, contention);
  for (const CallId id : trace.calls.ids()) {
    if (graph.canBlock(id)) {
      finder.addBlocked(id);
    }
  }
  finder.waits.reserve(finder.waits.size() + trace.overheads.size());
  const auto byCall = [](const Wait& wait) { return std::pair(wait.waiter, wait.time.end); };
  for (const Overhead overhead : trace.overheads) {
    if (overhead.call) {
      finder.addOverhead(overhead);
    }
  }
  sortMostlySorted(finder.waits, {}, byCall);
  separate(finder.waits);
  return std::move(finder.waits);
}

}  // namespace streamscope
