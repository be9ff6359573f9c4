// The edits that change how a graph is built, and that put copies in a batch.

#include <algorithm>
#include <map>

#include "core/4_scenario/document/edit.h"
#include "core/6_experiment/fix/remedy.h"

namespace streamscope::fix {
namespace {

/// Sets a field of each step that makes a call for which `applies` is true.
Remedy settingField(const Subject& subject, std::string title, std::string_view field,
                    std::string_view value, const auto& applies) {
  Remedy remedy{std::move(title)};
  std::set<StepId> seen;
  for (const program::Call& call : subject.program.calls) {
    if (!seen.contains(call.step) && applies(call)) {
      seen.insert(call.step);
      remedy.parts.push_back({call.label, {[=, step = call.step](Scenario& scenario) {
                                return setStepField(scenario, step, field, value);
                              }}});
    }
  }
  return remedy;
}

/// Puts the loop that holds nothing but that copy into a batch.
bool batchLoopOf(Scenario& scenario, StepId copy) {
  Step* const loop = findStep(scenario, placeBeside(scenario, copy, Direction::Later).parent);
  if (loop == nullptr || loop->kind != StepKind::Repeat || loop->body.size() != 1) {
    return false;
  }
  Step batch{StepId(scenario.stepsNumbered++), StepKind::Batch};
  setField(batch.fields, stepForm(batch.kind), "stream",
           Node::scalar(loop->body.front().fields["stream"].text));
  batch.body.push_back(std::move(*loop));
  *loop = std::move(batch);
  return true;
}

}  // namespace

Remedy nodePriorities(const Subject& subject) {
  const Program& program = subject.program;
  return settingField(subject, "Keep the streams' priorities in {}", "node_priorities", "true",
                      [&](const program::Call& call) {
                        const auto* const launch = call.as<program::LaunchGraph>();
                        return launch != nullptr && !program[launch->graph].hasNodePriorities &&
                               std::ranges::any_of(program[launch->graph].nodes,
                                                   [&](const program::Graph::Node& node) {
                                                     return program[node.call.stream].priority !=
                                                            program[call.stream].priority;
                                                   });
                      });
}

Remedy updatingGraphs(const Subject& subject) {
  return settingField(subject, "Update {}, instead of instantiating it again", "build", "update",
                      [](const program::Call& call) {
                        return call.is<program::BuildGraph>() &&
                               !call.as<program::BuildGraph>()->updates;
                      });
}

Remedy batching(const Subject& subject, const Finding& finding) {
  Remedy remedy{"Make the copies {} in one batch"};
  std::set<StepId> seen;
  for (const OpId id : finding.ops) {
    if (const program::Call* call = subject.callOf(id);
        call != nullptr && seen.insert(call->step).second) {
      remedy.parts.push_back({call->label, {[step = call->step](Scenario& scenario) {
                                return batchLoopOf(scenario, step);
                              }}});
    }
  }
  return remedy;
}

}  // namespace streamscope::fix
