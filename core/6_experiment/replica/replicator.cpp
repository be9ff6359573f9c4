#include "core/6_experiment/replica/replicator.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "core/3_trace/order/call_facts.h"
#include "core/3_trace/order/tolerances.h"
#include "core/4_analysis/figures/link_speed.h"
#include "core/4_analysis/findings/blame.h"
#include "core/6_experiment/replica/host_schedule.h"
#include "core/6_experiment/replica/machine.h"
#include "core/6_experiment/replica/work_steps.h"

namespace streamscope::replica {
namespace {

/// Goes through the calls in order, with their operations and their marks.
class Replicator {
 public:
  explicit Replicator(const AnalysedTrace& run)
      : run_(run),
        trace_(run.trace),
        graph_(run.analysis.graph),
        functions_(trace_),
        machine_(machineOf(run)),
        work_(run, machine_.profile),
        extent_(extentOf(trace_)) {
    for (const RangeId id : trace_.ranges.ids()) {
      if (const Range range = trace_.ranges[id]; range.kind == RangeKind::Graph) {
        wholeGraphs_[range.call] = range;
      }
    }
    findConcurrentProcesses();
  }

  Scenario run() {
    for (const CallId id : trace_.calls.ids()) {
      addCallless(id);
      addCall(id);
    }
    addCallless({});

    Scenario scenario;
    std::vector<Step> threads;
    threads.reserve(threads_.size());
    for (auto& [key, thread] : threads_) {
      threads.push_back({.kind = StepKind::Thread, .body = thread.schedule.finish(thread.end)});
    }
    if (threads.size() == 1) {
      scenario.steps = std::move(threads.front().body);
    } else {
      scenario.steps.push_back({.kind = StepKind::Threads, .body = std::move(threads)});
    }
    scenario.fields.set("machine", machine_.figures);
    if (machine_.connections > 0) {
      scenario.fields.set(
          "settings", makeStep({}, {{"connections", std::to_string(machine_.connections)}}).fields);
    }
    work_.declareIn(scenario);
    return scenario;
  }

 private:
  struct HostThread {
    HostSchedule schedule;
    Nanos end = 0;
  };

  /// Threads that take turns become one, since nothing else would keep their order. They stay apart
  /// only where one issued work while another was blocked.
  void findConcurrentProcesses() {
    std::map<std::uint32_t, Call> blocked;
    for (const CallId id : trace_.calls.ids()) {
      const Call call = trace_.calls[id];
      const std::uint32_t process = trace_.threads[call.thread].process;
      Call& other = blocked[process];
      if (call.kind == CallKind::Issue && other.thread != call.thread &&
          other.end > call.end + kResume) {
        concurrent_.insert(process);
      }
      other = blocks(id) && call.end > other.end ? call : other;
    }
  }

  HostThread& threadFor(std::uint32_t process, ThreadId thread) {
    const std::pair key(process, concurrent_.contains(process) ? thread : ThreadId());
    const auto labelFor = [this](TimeRange time) { return siteDuring(time); };
    return threads_.try_emplace(key, HostThread{HostSchedule(extent_.start, labelFor)})
        .first->second;
  }

  /// The line at which the thread of the latest call spent most of a long stretch, if it is known.
  [[nodiscard]] std::string siteDuring(TimeRange time) const {
    std::map<FrameId, Nanos> times;
    if (latestCall_ && time.duration() > 5 * kResume) {
      blame_.chargeSamples(time, latestCall_, [&](FrameId stack, Nanos part) {
        times[blame_.sites().of(stack)] += part;
      });
    }
    const auto longest =
        std::ranges::max_element(times, {}, [](const auto& each) { return each.second; });
    return times.empty() ? "" : label(placeOf(trace_, longest->first));
  }

  /// Whether its steps will hold the host until the GPU gets to them.
  [[nodiscard]] bool blocks(CallId id) {
    const WaitSpan waits = run_.analysis.waits.of(id);
    if (functions_[id].waitsFor == WaitsFor::DeviceImplicitly) {
      return std::ranges::count(waits, Cause::ImplicitSync, &Wait::cause) > 0;
    }
    return (graph_.canBlock(id) && functions_[id].isCuda()) ||
           std::ranges::count(waits, Cause::LaunchQueueFull, &Wait::cause) > 0;
  }

  /// Work with no call is issued just in time, or else before the next call that issued any or
  /// that blocked. A step then holds it back until its time.
  void addCallless(CallId before) {
    for (; next_ < trace_.ops.size() && !trace_.ops[OpId(next_)].call; ++next_) {
      const Op op = trace_.ops[OpId(next_)];
      Nanos time = op.start - kRuleLead;
      if (before && time > trace_.calls[before].start) {
        if (trace_.calls[before].kind != CallKind::Issue && !blocks(before)) {
          return;
        }
        time = trace_.calls[before].start;
      }
      if (op.migration == Migration::None) {
        std::vector<Step> steps;
        const Nanos idle = op.start - std::max(time, lastEnds_[op.stream]);
        if (idle > kResume) {
          steps.push_back(work_.unseen({UnseenWork::Kind::Unknown, idle}, work_.stream(op.stream)));
        }
        work_.add(OpId(next_), steps);
        threadFor(trace_.streams[op.stream].process, {}).schedule.add(time, std::move(steps));
        lastEnds_[op.stream] = op.end;
      }
    }
  }

  void addCall(CallId id) {
    const Call call = trace_.calls[latestCall_ = id];
    HostThread& thread = threadFor(trace_.threads[call.thread].process, call.thread);
    thread.end = std::max(thread.end, call.end);
    const OpId first(next_);
    std::vector<Step> steps;
    addWork(id, steps);
    const bool hasWork = first != OpId(next_);
    addMarks(id, steps);
    const bool holdsHost = blocks(id) && !(hasWork && isInlineUpload(first));
    if (holdsHost && graph_.canBlock(id)) {
      addWait(id, hasWork ? first : OpId(), steps);
    }
    Nanos ownFrom = call.start;
    if (!steps.empty()) {
      thread.schedule.add(hasWork ? issueTimeOf(first, call) : call.start, std::move(steps));
      if (holdsHost) {
        thread.schedule.blockedUntil(ownFrom = hasWork ? call.end : returnTimeOf(id));
      }
    }
    // The driver's time varies too much for a figure of the machine, so it is a step of the host's.
    if (host_.managesMemory(id) && trace_.isOfProgram() && call.end - ownFrom > kResume / 2) {
      thread.schedule.add(
          ownFrom, {makeStep(StepKind::Host, {{"duration", spelt(call.end - ownFrom)},
                                              {"label", label(trace_.strings[call.name])}})});
      thread.schedule.blockedUntil(call.end);
    }
  }

  [[nodiscard]] bool isOwn(StreamId stream, const Call& call) const {
    return trace_.processes.size() < 2 ||
           trace_.streams[stream].process == trace_.threads[call.thread].process;
  }

  /// So small that the driver takes it with the call, which waits for nothing.
  [[nodiscard]] bool isInlineUpload(OpId id) {
    const Op op = trace_.ops[id];
    return isRepeatable(op) && op.from == Memory::Pageable &&
           op.bytes <= static_cast<Bytes>(machine_.profile.inlinePageable) &&
           functions_[op.call].waitsFor != WaitsFor::OwnWork;
  }

  /// A long call hands its work over only towards its end. So work that waited for nothing else is
  /// issued when a usual call would start it on time.
  [[nodiscard]] Nanos issueTimeOf(OpId id, const Call& call) const {
    const Op op = trace_.ops[id];
    const Profile& profile = machine_.profile;
    const bool isStaged = isRepeatable(op) && op.from == Memory::Pageable &&
                          op.bytes > static_cast<Bytes>(profile.inlinePageable);
    const bool waited = std::ranges::any_of(run_.analysis.waits.of(id), [&](const Wait& wait) {
      return wait.time.start < op.start && wait.cause != Cause::Launch &&
             wait.cause != Cause::Unknown && (wait.cause != Cause::ModuleLoad || wait.blocker);
    });
    if (isStaged || waited || unseenWorkBefore(run_, id)) {
      return call.start;
    }
    Nanos lead = isRepeatable(op) && crossesLink(op) ? profile.copyCall : profile.launchCall;
    if (op.graphNode != 0) {
      const bool isInline = op.direction == CopyDirection::HostToDevice &&
                            op.bytes <= static_cast<Bytes>(profile.inlinePinned);
      const bool leavesSms =
          op.kind == OpKind::Callback || (isRepeatable(op) && crossesLink(op) && !isInline);
      lead =
          profile.graphCall + profile.streamGap + (leavesSms ? profile.crossGap : profile.graphGap);
    }
    const Nanos start = opensTrace(trace_, id) ? op.start : std::min(op.start, call.end + kResume);
    return start - profile.launchLatency - lead;
  }

  /// Of the step for a sync or a free. Whatever the call took beyond that is the host's own time.
  [[nodiscard]] Nanos returnTimeOf(CallId id) {
    const Profile& profile = machine_.profile;
    const Call call = trace_.calls[id];
    Nanos ready = graph_.readyTime(graph_.nodeOf(id));
    // Its step also waits for work with no call, to which the trace does not link it.
    for (const auto& [stream, end] : lastEnds_) {
      const bool isAwaited =
          call.stream ? stream == call.stream : functions_[id].waitsFor == WaitsFor::Device;
      if (isAwaited && isOwn(stream, call) && end <= call.end + kClockSkew) {
        ready = std::max(ready, end);
      }
    }
    ready = std::max(call.start, std::min(ready, call.end));
    if (functions_[id].waitsFor == WaitsFor::DeviceImplicitly) {
      return ready + profile.freeCall;
    }
    return ready + (ready > call.start ? profile.syncLatency : profile.timedEventCall);
  }

  void addWork(CallId id, std::vector<Step>& steps) {
    const OpId first(next_);
    for (; next_ < trace_.ops.size() && trace_.ops[OpId(next_)].call <= id; ++next_) {
      const Op op = trace_.ops[OpId(next_)];
      lastEnds_[op.stream] = std::max(lastEnds_[op.stream], op.end);
      if (trace_.ops[first].graphNode == 0) {
        work_.add(OpId(next_), steps);
      }
    }
    if (steps.empty() && first != OpId(next_)) {
      steps.push_back(work_.graph(first, OpId(next_)));
    } else if (const auto whole = wholeGraphs_.find(id); whole != wholeGraphs_.end()) {
      steps.push_back(work_.graph(whole->second));
    }
  }

  void addMarks(CallId id, std::vector<Step>& steps) {
    for (; nextMark_ < trace_.marks.size() && trace_.marks[MarkId(nextMark_)].call <= id;
         ++nextMark_) {
      const Mark mark = trace_.marks[MarkId(nextMark_)];
      if (mark.kind == MarkKind::Record) {
        steps.push_back(makeStep(StepKind::Record, {{"event", nameRecord(MarkId(nextMark_))},
                                                    {"stream", work_.stream(mark.stream)},
                                                    {"timing", "false"}}));
      } else if (mark.record && !mark.stream && functions_[id].tells == Tells::Query) {
        steps.push_back(
            makeStep(StepKind::Query, {{"event", events_[mark.record]}, {"until_done", "true"}}));
      } else if (mark.record) {
        steps.push_back(makeStep(mark.stream ? StepKind::Wait : StepKind::Sync,
                                 {{"event", events_[mark.record]},
                                  {"stream", mark.stream ? work_.stream(mark.stream) : ""}}));
      }
    }
  }

  /// An event that is recorded again gets a new name, so that each wait keeps its own record.
  std::string nameRecord(MarkId id) {
    const std::string name = identifier(trace_.strings[trace_.marks[id].event]);
    const std::size_t uses = ++recordsOf_[name];
    return events_[id] = uses == 1 ? name : fmt::format("{}_{}", name, uses);
  }

  /// `own` is the call's work, if it has any.
  void addWait(CallId id, OpId own, std::vector<Step>& steps) {
    const Call call = trace_.calls[id];
    const auto syncOf = [&](StreamId stream) {
      const std::string name = work_.stream(stream);
      return makeStep(StepKind::Sync, {{"stream", name.empty() ? "default" : name}});
    };
    if (own) {
      // A pageable copy with Async blocks by itself, and no longer does once it is pinned.
      const Op op = trace_.ops[own];
      const bool isAsyncPageable = isRepeatable(op) && isPageableTransfer(op) &&
                                   functions_[id].waitsFor != WaitsFor::OwnWork;
      if (!isAsyncPageable && !work_.isPlainCopy(own)) {
        steps.push_back(syncOf(op.stream));
      }
    } else if (call.stream) {
      steps.push_back(syncOf(call.stream));
    } else if (functions_[id].waitsFor == WaitsFor::DeviceImplicitly) {
      const OpId blocker = run_.analysis.waits.of(id).back().blocker;
      steps.push_back(
          work_.release(blocker ? trace_.streams[trace_.ops[blocker].stream].device : DeviceId(0)));
    } else if (functions_[id].waitsFor == WaitsFor::Device && trace_.devices.size() == 1 &&
               trace_.processes.size() < 2) {
      steps.push_back(makeStep(StepKind::Sync, {}));
    } else if (functions_[id].waitsFor == WaitsFor::Device) {
      for (const auto& [stream, end] : lastEnds_) {
        if (isOwn(stream, call) && end > call.start && end <= call.end + kClockSkew) {
          steps.push_back(syncOf(stream));
        }
      }
    }
  }

  const AnalysedTrace& run_;
  const Trace& trace_;
  const Dependencies& graph_;
  CalledFunctions functions_;
  Machine machine_;
  WorkSteps work_;
  TimeRange extent_;
  Blame blame_{trace_};
  HostTime host_{trace_, graph_};
  CallId latestCall_;
  std::map<CallId, Range> wholeGraphs_;
  std::set<std::uint32_t> concurrent_;
  std::map<std::pair<std::uint32_t, ThreadId>, HostThread> threads_;
  std::map<StreamId, Nanos> lastEnds_;
  std::map<MarkId, std::string> events_;
  std::map<std::string, std::size_t> recordsOf_;
  std::size_t next_ = 0;
  std::size_t nextMark_ = 0;
};

}  // namespace

Scenario scenarioOf(const AnalysedTrace& run) {
  return Replicator(run).run();
}

}  // namespace streamscope::replica
