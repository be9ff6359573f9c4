// The finding in which launching took longer than running.

#include <map>

#include <fmt/core.h>

#include "core/1_base/text.h"
#include "core/3_trace/order/tolerances.h"
#include "core/4_analysis/figures/link_speed.h"
#include "core/4_analysis/findings/detectors.h"

namespace streamscope::detect {
namespace {

/// Where a program waits after every few launches, the waits are what to fix, as nobody would make
/// more than a few graphs of an iteration. A scenario may as well be about batching its work, so
/// all its launches count.
std::size_t shortestRunIn(const Evidence& seen) {
  constexpr std::size_t kWorthAGraph = 8;
  constexpr std::size_t kMostGraphs = 6;
  if (!seen.scope.isSteady()) {
    return seen.trace.isOfProgram() ? kWorthAGraph : 1;
  }
  const auto ops = seen.scope.ops();
  return std::max(kWorthAGraph, (ops.last - ops.first) / seen.scope.iterations() / kMostGraphs);
}

/// Finds runs of launches with no wait of the host between them, which one graph could replace.
class LaunchRuns {
 public:
  explicit LaunchRuns(const Evidence& seen) : seen_(seen), trace_(seen.trace) {}

  Detection find() {
    std::size_t next = 0;
    for (const CallId id : seen_.scope.calls()) {
      while (next < trace_.ops.size() &&
             (!trace_.ops[OpId(next)].call || trace_.ops[OpId(next)].call < id)) {
        ++next;
      }
      const ThreadId thread = trace_.calls[id].thread;
      Run& run = runs_[trace_.threads[thread].process];
      if (seen_.graph.canBlock(id) || seen_.host.managesMemory(id)) {
        end(run);
      } else if (!seen_.graph.isBystander(thread)) {
        const bool hasWork = next < trace_.ops.size() && trace_.ops[OpId(next)].call == id;
        add(run, id, hasWork ? OpId(next) : OpId());
      }
    }
    return std::move(found_);
  }

 private:
  // How many nodes of a graph cost the host as much as one launch, and the gap after each on the
  // GPU. Measured on an H200, while tracing.
  static constexpr Nanos kNodesForALaunch = 4;
  static constexpr Nanos kGapInGraph = 150;

  struct Run {
    /// The host's time that a graph would save. The last `pending` entries have led to no work yet.
    std::vector<std::pair<CallId, Nanos>> savings;
    std::size_t pending = 0;
    std::vector<Case> launches;
    std::size_t length = 0;
    /// It began by selecting elements, so that its shapes change with the data.
    bool isDynamic = false;
  };

  void add(Run& run, CallId id, OpId work) {
    const Call call = trace_.calls[id];
    const HostTime::LeadIn lead = seen_.host.before(id);
    const Nanos inCall = std::min(call.end - lead.time.end, kResume);
    run.savings.emplace_back(id, lead.dispatch() + inCall);
    ++run.pending;
    if (!work) {
      return;
    }
    const auto first =
        run.savings.end() - static_cast<std::ptrdiff_t>(std::exchange(run.pending, 0));
    const Op op = trace_.ops[work];
    run.isDynamic = run.isDynamic || (run.length == 0 && selectsElements(trace_.strings[op.label]));
    if (run.isDynamic || op.graphNode != 0 || op.kind == OpKind::Callback || crossesLink(op)) {
      run.savings.erase(first, run.savings.end());
      return;
    }
    Nanos issuing = 0;
    std::for_each(first, run.savings.end(), [&](const auto& each) { issuing += each.second; });
    run.launches.push_back({work, {}, {call.end - issuing, call.end}});
    // The first call makes way for the launch of the graph itself.
    const bool stays = run.length == 0 && shortestRun_ > 1;
    run.savings.back().second -= stays ? run.savings.back().second : inCall / kNodesForALaunch;
    if (++run.length >= shortestRun_) {
      commit(run);
    }
  }

  void commit(Run& run) {
    Relief& relief = found_.relief;
    relief.leadIns.insert(relief.leadIns.end(), run.savings.begin(), run.savings.end());
    for (const Case& launch : run.launches) {
      relief.ops.emplace_back(launch.op, kBackToBack - kGapInGraph);
      if (trace_.ops[launch.op].kind == OpKind::Kernel &&
          seen_.waits.releaseOf(launch.op).cause == Cause::Launch) {
        found_.add(launch);
      }
    }
    run.savings.clear();
    run.launches.clear();
  }

  static void end(Run& run) {
    run.savings.clear();
    run.launches.clear();
    run.pending = run.length = 0;
    run.isDynamic = false;
  }

  const Evidence& seen_;
  const Trace& trace_;
  std::size_t shortestRun_ = shortestRunIn(seen_);
  std::map<std::uint32_t, Run> runs_;  ///< By process.
  Detection found_;
};

Detection launchBound(const Evidence& seen) {
  constexpr std::size_t kMany = 20;
  Detection found = seen.scope.phase() != Phase::StartUp ? LaunchRuns(seen).find() : Detection();
  found.leastSaving = seen.wall / 10;
  return found.count() < kMany ? Detection() : std::move(found);
}

std::string describeLaunchBound(const Finding& finding, const Trace& trace) {
  const auto mean = [&](const auto& timeOf) {
    return formatDuration(sumOver(finding, timeOf) / static_cast<Nanos>(finding.cases.size()));
  };
  return fmt::format(
      "{} started as soon as they were issued: the GPU was waiting for the host. On average, each "
      "ran for {} and took the host {} to issue, of which the launch call itself was {}.",
      counted(finding.cases.size(), "kernel"),
      mean([&](const Case& each) { return trace.ops[each.op].end - trace.ops[each.op].start; }),
      mean([](const Case& each) { return each.time.duration(); }), mean([&](const Case& each) {
        const Call call = trace.calls[trace.ops[each.op].call];
        return std::min(call.end - call.start, each.time.duration());
      }));
}

constexpr auto kLaunchDetectors = std::to_array<Detector>({
    {FindingKind::LaunchBound, "Many small launches", launchBound, describeLaunchBound,
     "Capture them in a CUDA graph, or give each kernel more to do by fusing or batching."},
});

}  // namespace

std::span<const Detector> launchDetectors() {
  return kLaunchDetectors;
}

}  // namespace streamscope::detect
