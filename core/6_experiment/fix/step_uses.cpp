#include "core/6_experiment/fix/step_uses.h"

#include "core/4_analysis/waits/host_time.h"
#include "core/4_scenario/program/accesses.h"

namespace streamscope::fix {

StepUses::StepUses(const Subject& subject) {
  const auto noteUses = [&](const program::Call& call) {
    if (!call.is<program::Copy, program::Memset>()) {
      forEachAccess(call, subject.program,
                    [&](const program::Region& region, program::Access /*kind*/) {
                      used_.insert(region.buffer);
                    });
    }
  };
  for (const program::Call& call : subject.program.calls) {
    calls_[call.step].push_back(&call);
    noteUses(call);
  }
  calls_.erase(StepId());
  for (const program::Graph& graph : subject.program.graphs) {
    for (const program::Graph::Node& node : graph.nodes) {
      noteUses(node.call);
    }
  }

  dispatch_ = stepsWhere([](const program::Call& call) {
    const auto* work = call.as<program::HostWork>();
    return work != nullptr && work->accesses == program::Accesses();
  });
  const Trace& trace = subject.run.trace;
  const HostTime host(trace, subject.run.analysis.graph);
  for (const CallId id : trace.calls.ids()) {
    if (!host.isMinor(id) || host.before(id).work > 0) {
      dispatch_.erase(trace.calls[id].step);
    }
  }
}

// NOLINTNEXTLINE(misc-no-recursion): steps are a tree.
void removeWithDispatch(std::vector<Step>& steps, const std::set<StepId>& doomed,
                        const std::set<StepId>& dispatch) {
  std::vector<Step> kept;
  for (Step& step : steps) {
    if (!doomed.contains(step.id)) {
      removeWithDispatch(kept.emplace_back(std::move(step)).body, doomed, dispatch);
      continue;
    }
    while (!kept.empty() && dispatch.contains(kept.back().id)) {
      kept.pop_back();
    }
  }
  steps = std::move(kept);
}

}  // namespace streamscope::fix
