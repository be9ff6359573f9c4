#include "core/4_ingest/assembly/graph_work.h"

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "core/3_trace/order/call_facts.h"
#include "core/3_trace/order/tolerances.h"

namespace streamscope {
namespace {

constexpr Nanos kNever = std::numeric_limits<Nanos>::max();

struct Launch {
  CallId call;
  Nanos called = 0;
  Nanos overBy = kNever;     ///< When a sync had waited for it.
  TimeRange own{kNever, 0};  ///< Of the work that names it rightly.
  std::uint32_t executable = 0;
};

class LaunchMatcher {
 public:
  explicit LaunchMatcher(Trace& trace) : trace_(trace) {}

  void run() {
    listLaunches();
    std::vector<OpId> strays = findStrays();
    std::ranges::stable_sort(strays, {}, [this](OpId id) { return trace_.ops[id].start; });
    std::set<CallId> changed;
    for (const OpId id : strays) {
      const Op op = trace_.ops[id];
      if (const CallId launch = launchOf(op); launch && launch != op.call) {
        changed.insert({launch, op.call});
        trace_.ops.set<&Op::call>(id, launch);
        if (const StreamId stream = trace_.calls[launch].stream) {
          trace_.ops.set<&Op::stream>(id, stream);
        }
      }
    }
    changed.erase(CallId());
    if (!changed.empty()) {
      reorder(changed);
    }
  }

 private:
  /// By stream: the places among its process's launches of those that no sync has waited for.
  using Unsynced = std::map<StreamId, std::vector<std::size_t>>;

  [[nodiscard]] std::uint32_t processOf(const Call& call) const {
    return trace_.threads[call.thread].process;
  }

  void listLaunches() {
    CalledFunctions functions(trace_);
    std::map<std::uint32_t, Unsynced> unsynced;  // By process.
    for (const CallId id : trace_.calls.ids()) {
      if (functions[id].issues == Issues::Graph) {
        const Call call = trace_.calls[id];
        std::vector<Launch>& launches = launches_[processOf(call)];
        unsynced[processOf(call)][call.stream].push_back(launches.size());
        launches.push_back({id, call.start});
      } else if (functions[id].waitsFor == WaitsFor::Device ||
                 functions[id].waitsFor == WaitsFor::Stream) {
        noteSync(trace_.calls[id], functions[id], unsynced[processOf(trace_.calls[id])]);
      }
    }
  }

  void noteSync(const Call& sync, const CudaFunction& function, Unsynced& unsynced) {
    Unsynced awaited;
    if (function.waitsFor == WaitsFor::Device && trace_.devices.size() == 1) {
      awaited.swap(unsynced);
    } else if (sync.stream) {
      awaited.insert(unsynced.extract(sync.stream));
    }
    for (const auto& [stream, places] : awaited) {
      for (const std::size_t place : places) {
        Launch& launch = launches_[processOf(sync)][place];
        if (trace_.calls[launch.call].end <= sync.start && sync.ending == Ending::Ended) {
          launch.overBy = sync.end;
        }
      }
    }
  }

  /// Null if the call is no launch.
  Launch* launchFor(CallId call) {
    std::vector<Launch>& launches = launches_[processOf(trace_.calls[call])];
    const auto found = std::ranges::lower_bound(launches, call, {}, &Launch::call);
    return found != launches.end() && found->call == call ? &*found : nullptr;
  }

  std::vector<OpId> findStrays() {
    std::vector<OpId> strays;
    for (const OpId id : trace_.ops.ids()) {
      const Op op = trace_.ops[id];
      Launch* const named = op.graphNode != 0 && op.call ? launchFor(op.call) : nullptr;
      if (named == nullptr ? op.graphNode != 0 && !op.call : cannotBeOf(*named, op)) {
        strays.push_back(id);
      } else if (named != nullptr) {
        named->own = {std::min(named->own.start, op.start), std::max(named->own.end, op.end)};
        named->executable = std::max(named->executable, op.graphExec);
      }
    }
    return strays;
  }

  [[nodiscard]] bool cannotBeOf(const Launch& launch, const Op& op) const {
    return op.kind == OpKind::Callback
               ? op.start < launch.called
               : trace_.calls[launch.call].graph == 0 && op.start - kClockSkew > launch.overBy;
  }

  /// Of the last few launches that can be its own: the one whose other work surrounds it, or else
  /// the last that had begun. If the graph is seen to start with such work, the next comes first.
  CallId launchOf(const Op& op) {
    constexpr int kMostLookedAt = 4096;
    const std::vector<Launch>& launches = launches_[trace_.streams[op.stream].process];
    const Launch* next = nullptr;
    auto each = std::ranges::upper_bound(launches, op.start, {}, &Launch::called);
    for (int seen = 0; seen < kMostLookedAt && each != launches.begin(); ++seen) {
      const Launch& launch = *--each;
      if (op.start - kClockSkew > launch.overBy ||
          (op.graphExec != 0 && launch.executable != 0 && op.graphExec != launch.executable)) {
        continue;
      }
      if (launch.own.start == kNever || launch.own.start <= op.start) {
        const bool hasEnded = op.start > launch.own.end;
        return (next != nullptr && hasEnded && leading_.contains(op.graphExec) ? *next : launch)
            .call;
      }
      next = &launch;
    }
    if (next != nullptr) {
      leading_.insert(op.graphExec);
    }
    return next != nullptr ? next->call : CallId();
  }

  /// Operations go by their calls. The launches that have changed lose their edges.
  void reorder(const std::set<CallId>& changed) {
    std::vector<std::pair<CallId, Op>> placed(trace_.ops.size());
    CallId next;
    for (std::size_t i = placed.size(); i-- > 0;) {
      const Op op = trace_.ops[OpId(i)];
      next = op.call && !changed.contains(op.call) ? op.call : next;
      placed[i] = {op.call ? op.call : next, op};
    }
    std::ranges::stable_sort(placed, {}, [&](const auto& each) {
      return std::pair(each.first, changed.contains(each.second.call) ? each.second.start : 0);
    });
    trace_.ops = {};
    std::map<CallId, std::uint32_t> counts;
    for (auto& [turn, op] : placed) {
      op.graphNode = changed.contains(op.call) ? ++counts[op.call] : op.graphNode;
      trace_.ops.add(op);
    }
    for (const CallId call : changed) {
      trace_.calls.set<&Call::graph>(call, 0);
    }
    for (const MarkId id : trace_.marks.ids()) {
      if (changed.contains(trace_.marks[id].call)) {
        trace_.marks.set<&Mark::graphNode>(id, 0);
      }
    }
  }

  Trace& trace_;
  std::map<std::uint32_t, std::vector<Launch>> launches_;  ///< By process.
  std::set<std::uint32_t> leading_;  ///< The executables that start with a conditional node.
};

}  // namespace

void adoptGraphWork(Trace& trace) {
  if (!trace.isOfProgram() || !trace.keptWaits.empty()) {
    return;
  }
  // Another tracer's clocks can drift, so there late work alone is no sign of conditional nodes.
  const auto mayBeStray = [&](const Op& op) {
    return op.graphNode != 0 && (!op.call || trace.info.source != SourceKind::Imported);
  };
  if (trace.ops.firstWhere(mayBeStray)) {
    LaunchMatcher(trace).run();
  }
}

}  // namespace streamscope
