#include "core/replica/replica.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/analysis/call_roles.h"
#include "core/analysis/tolerances.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/replica/host_schedule.h"
#include "core/replica/machine.h"
#include "core/replica/work_steps.h"
#include "core/scenario/expand.h"
#include "core/scenario/parse.h"
#include "core/scenario/print.h"
#include "core/trace/excerpt.h"

namespace streamscope {
namespace {

using namespace replica;

/// Goes through the calls in order, with their operations and their marks.
class Replicator {
 public:
  explicit Replicator(const AnalysedTrace& run)
      : run_(run),
        trace_(run.trace),
        graph_(trace_),
        roles_(trace_),
        work_(run, graph_),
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
    scenario.fields.set("machine", machineOf(run_));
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
    return threads_.try_emplace(key, HostThread{HostSchedule(extent_.start)}).first->second;
  }

  /// Whether its steps will hold the host until the GPU gets to them.
  [[nodiscard]] bool blocks(CallId id) {
    const std::span<const Wait> waits = run_.analysis.waits.of(id);
    if (roles_[id] == CallRole::Release) {
      return std::ranges::count(waits, Cause::ImplicitSync, &Wait::cause) > 0;
    }
    return (graph_.canBlock(id) && roles_[id] != CallRole::NotCuda) ||
           std::ranges::count(waits, Cause::LaunchQueueFull, &Wait::cause) > 0;
  }

  /// Work with no call is issued just in time, or else before the next call that issued any.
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
        threadFor(trace_.streams[op.stream].process, {})
            .schedule.add(time, {work_.operation(OpId(next_))});
        lastEnds_[op.stream] = op.end;
      }
    }
  }

  void addCall(CallId id) {
    const Call call = trace_.calls[id];
    HostThread& thread = threadFor(trace_.threads[call.thread].process, call.thread);
    thread.end = std::max(thread.end, call.end);
    const OpId first(next_);
    std::vector<Step> steps;
    addWork(id, steps);
    const bool hasWork = first != OpId(next_);
    addMarks(id, steps);
    if (blocks(id) && graph_.canBlock(id)) {
      addWait(id, hasWork ? first : OpId(), steps);
    }
    if (steps.empty()) {
      return;
    }
    // A long call hands its work over only towards its end.
    const bool isStaged = hasWork && trace_.ops[first].from == Memory::Pageable;
    const Nanos handedOver =
        hasWork && !isStaged && run_.analysis.waits.releaseOf(first).cause == Cause::Launch
            ? std::min(call.end, trace_.ops[first].start)
            : call.start;
    thread.schedule.add(std::max(call.start, handedOver - kHandOver), std::move(steps));
    if (blocks(id)) {
      // Whatever a sync or a free took beyond its wait is the host's own time.
      const Nanos released = hasWork ? call.end : graph_.readyTime(graph_.nodeOf(id)) + kHandOver;
      thread.schedule.blockedUntil(std::min(released, call.end));
    }
  }

  void addWork(CallId id, std::vector<Step>& steps) {
    const OpId first(next_);
    for (; next_ < trace_.ops.size() && trace_.ops[OpId(next_)].call <= id; ++next_) {
      const Op op = trace_.ops[OpId(next_)];
      lastEnds_[op.stream] = std::max(lastEnds_[op.stream], op.end);
      if (trace_.ops[first].graphNode == 0) {
        steps.push_back(work_.operation(OpId(next_)));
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
      if (!isPageableTransfer(trace_.ops[own]) || roles_[id] == CallRole::PlainCopy) {
        steps.push_back(syncOf(trace_.ops[own].stream));
      }
    } else if (call.stream) {
      steps.push_back(syncOf(call.stream));
    } else if (roles_[id] == CallRole::Release) {
      const OpId blocker = run_.analysis.waits.of(id).back().blocker;
      steps.push_back(
          work_.release(blocker ? trace_.streams[trace_.ops[blocker].stream].device : DeviceId(0)));
    } else if (roles_[id] == CallRole::DeviceSync && trace_.devices.size() == 1 &&
               trace_.processes.size() < 2) {
      steps.push_back(makeStep(StepKind::Sync, {}));
    } else if (roles_[id] == CallRole::DeviceSync) {
      for (const auto& [stream, end] : lastEnds_) {
        const bool isOwn = trace_.processes.size() < 2 ||
                           trace_.streams[stream].process == trace_.threads[call.thread].process;
        if (isOwn && end > call.start && end <= call.end + kClockSkew) {
          steps.push_back(syncOf(stream));
        }
      }
    }
  }

  const AnalysedTrace& run_;
  const Trace& trace_;
  const Dependencies graph_;
  CallRoles roles_;
  WorkSteps work_;
  TimeRange extent_;
  std::map<CallId, Range> wholeGraphs_;
  std::set<std::uint32_t> concurrent_;
  std::map<std::pair<std::uint32_t, ThreadId>, HostThread> threads_;
  std::map<StreamId, Nanos> lastEnds_;
  std::map<MarkId, std::string> events_;
  std::map<std::string, std::size_t> recordsOf_;
  std::size_t next_ = 0;
  std::size_t nextMark_ = 0;
};

void requireFit(const Trace& trace) {
  if (trace.ops.empty()) {
    throw Error(Fault::BadInput, "there is no kernel, copy or memset to make a scenario of");
  }
  if (const std::size_t count = trace.ops.size() + trace.marks.size(); count > kMostReplicated) {
    const OpId last(trace.ops.size() * (kMostReplicated * 9 / 10) / count);
    const Nanos start = trace.ops[OpId(0)].start;
    throw Error(Fault::BadInput,
                fmt::format("{} operations and events are too many for a scenario, which takes {}; "
                            "choose a range of a few iterations, such as from {} to {}",
                            count, kMostReplicated, formatDuration(start),
                            formatDuration(trace.ops[last].start)));
  }
}

}  // namespace

std::string replicaOf(const Trace& trace, std::optional<TimeRange> range) {
  Trace part = range ? excerpt(trace, *range) : Trace();
  requireFit(range ? part : trace);
  const AnalysedTrace run(range ? std::move(part) : Trace(trace));
  Scenario scenario = Replicator(run).run();
  scenario.fields.set("version", std::to_string(kScenarioVersion));
  scenario.fields.set(
      "title", "Replica of " + (heading(trace).empty() ? "a trace" : printable(heading(trace))));
  scenario.fields.set(
      "about",
      fmt::format(
          "Made from a trace ({}) that took {}{}. Kernels are stand-ins of at most one wave, "
          "and each stream has buffers of its own, so `check` says nothing of the program.\n",
          printable(provenance(trace)), formatDuration(extentOf(run.trace).duration()),
          range ? fmt::format(" for the work from {} to {}", formatDuration(range->start),
                              formatDuration(range->end))
                : ""));
  std::string text = printScenario(scenario);
  try {
    expand(parseScenario(text, "the scenario"), {});
  } catch (const Error& error) {
    throw Error(
        Fault::BadInput,
        fmt::format("this is too much for a scenario; choose a shorter range ({})", error.what()));
  }
  return text;
}

}  // namespace streamscope
