// The edits that move steps.

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "core/4_scenario/document/edit.h"
#include "core/6_experiment/fix/remedy.h"

namespace streamscope::fix {
namespace {

struct Place {
  std::vector<Step>* list;
  std::size_t index;

  [[nodiscard]] Step& step() const { return (*list)[index]; }
  [[nodiscard]] auto position() const { return list->begin() + static_cast<std::ptrdiff_t>(index); }
};

/// From the outermost step that holds `id` down to that step itself; empty if there is none.
std::vector<Place> pathTo(std::vector<Step>& steps, StepId id) {
  for (std::size_t i = 0; i < steps.size(); ++i) {
    std::vector<Place> path = pathTo(steps[i].body, id);
    if (steps[i].id == id || !path.empty()) {
      path.insert(path.begin(), {&steps, i});
      return path;
    }
  }
  return {};
}

bool onlyIssues(const Step& step) {
  return step.kind == StepKind::Repeat ? std::ranges::all_of(step.body, onlyIssues)
                                       : onlyEnqueues(step.kind) || step.kind == StepKind::Graph ||
                                             step.kind == StepKind::Batch;
}

/// As written, and for a loop that of its first step.
const std::string& streamOf(const Step& step) {
  return step.kind == StepKind::Repeat && !step.body.empty() ? streamOf(step.body.front())
                                                             : step.fields["stream"].text;
}

/// The loop that holds a step directly, with the steps around that.
std::vector<Place> pathToLoop(Scenario& scenario, StepId id) {
  std::vector<Place> path = pathTo(scenario.steps, id);
  path.resize(path.size() >= 2 && path[path.size() - 2].step().kind == StepKind::Repeat
                  ? path.size() - 1
                  : 0);
  return path;
}

bool splitLoop(Scenario& scenario, StepId inside) {
  const std::vector<Place> path = pathToLoop(scenario, inside);
  if (path.empty() || path.back().step().body.size() < 2) {
    return false;
  }
  const Place loop = path.back();
  std::vector<Step> body = std::exchange(loop.step().body, {});
  std::vector<Step> loops(body.size(), loop.step());
  for (std::size_t i = 0; i < body.size(); ++i) {
    loops[i].body = {std::move(body[i])};
    if (i > 0) {
      loops[i].id = StepId(scenario.stepsNumbered++);
      loops[i].fields.comments = {};
    }
  }
  loop.list->insert(loop.list->erase(loop.position()), loops.begin(), loops.end());
  return true;
}

bool swapLoops(Scenario& scenario, StepId inside) {
  const std::vector<Place> path = pathToLoop(scenario, inside);
  if (path.size() < 2 || path.back().list->size() != 1 ||
      path[path.size() - 2].step().kind != StepKind::Repeat) {
    return false;
  }
  std::swap(path.back().step().fields, path[path.size() - 2].step().fields);
  return true;
}

/// Within the unbroken run of operations around a step: each stream's first, then each one's
/// second.
bool takeTurns(Scenario& scenario, StepId among) {
  const std::vector<Place> path = pathTo(scenario.steps, among);
  if (path.empty()) {
    return false;
  }
  const Place place = path.back();
  const auto makesOperation = [](const Step& step) { return isOperation(step.kind); };
  const auto end = std::find_if_not(place.position(), place.list->end(), makesOperation);
  const auto first =
      std::find_if_not(std::reverse_iterator(place.position()), place.list->rend(), makesOperation)
          .base();
  std::map<std::string, int> issued;
  std::map<StepId, int> rounds;
  for (auto step = first; step != end; ++step) {
    rounds[step->id] = issued[streamOf(*step)]++;
  }
  std::ranges::stable_sort(first, end, {}, [&](const Step& step) { return rounds[step.id]; });
  return true;
}

/// Takes along what stands between the two in the same stream.
bool issueBefore(Scenario& scenario, StepId waiter, StepId blocker) {
  const std::vector<Place> late = pathTo(scenario.steps, waiter);
  const std::vector<Place> early = pathTo(scenario.steps, blocker);
  const auto [from, to] = std::ranges::mismatch(late, early, {}, &Place::index, &Place::index);
  if (from == late.end() || to == early.end() || from->index < to->index) {
    return false;
  }
  const std::string stream = streamOf(from->step());
  std::stable_partition(to->position(), from->position() + 1,
                        [&](const Step& step) { return streamOf(step) == stream; });
  return true;
}

bool moveDown(Scenario& scenario, StepId id, bool pastAll) {
  const std::vector<Place> path = pathTo(scenario.steps, id);
  if (path.empty()) {
    return false;
  }
  const auto next = path.back().position() + 1;
  const auto end = pastAll ? path.back().list->end()
                           : std::find_if_not(next, path.back().list->end(), onlyIssues);
  std::rotate(next - 1, next, end);
  return next != end;
}

/// Only a sync can stand for all its rounds at once: it then waits for everything.
bool moveOutOfLoop(Scenario& scenario, StepId id) {
  const std::vector<Place> path = pathToLoop(scenario, id);
  if (path.empty()) {
    return false;
  }
  std::vector<Step>& body = path.back().step().body;
  const auto position = std::ranges::find(body, id, &Step::id);
  if (position->kind != StepKind::Sync) {
    return false;
  }
  Step sync = std::move(*position);
  body.erase(position);
  std::erase_if(sync.fields.children,
                [](const Node& field) { return field.text.find('$') != std::string::npos; });
  path.back().list->insert(path.back().position() + 1, std::move(sync));
  return true;
}

/// With the operations between each two other calls sorted by stream.
std::vector<const program::Call*> canonicalOrder(const Program& program) {
  std::vector<const program::Call*> calls;
  calls.reserve(program.calls.size());
  for (const program::Call& call : program.calls) {
    calls.push_back(&call);
  }
  const auto isFence = [&](const program::Call* call) {
    return !call->isOperation() || program[call->stream].kind == StreamKind::Legacy;
  };
  for (auto first = calls.begin(); first != calls.end();) {
    const auto fence = std::find_if(first, calls.end(), isFence);
    std::ranges::stable_sort(first, fence, {}, &program::Call::stream);
    first = std::find_if_not(fence, calls.end(), isFence);
  }
  return calls;
}

}  // namespace

std::vector<Remedy> reorderings(const Subject& subject, const Finding& finding) {
  const program::Call* const waiter =
      finding.worst.op && !finding.worst.call ? subject.callOf(finding.worst.op) : nullptr;
  if (waiter == nullptr) {
    return {};
  }
  std::vector<Remedy> remedies;
  const auto add = [&](std::string title, std::string name, Edit edit) {
    remedies.push_back({std::move(title), {{std::move(name), {std::move(edit)}}}, true});
  };
  const auto nameOf = [&](const program::Call& call, const program::Call& other) {
    return tellApart(call.label, findStep(subject.scenario, call.step)->fields.keyAt.line,
                     other.label);
  };
  const StepId step = waiter->step;
  add("Split the loop, to issue each of its steps to all streams in turn", "",
      [=](Scenario& s) { return splitLoop(s, step); });
  add("Swap the loops, to issue to the streams in turn", "",
      [=](Scenario& s) { return swapLoops(s, step); });
  add("Issue to the streams in turn", "", [=](Scenario& s) { return takeTurns(s, step); });
  for (const Wait wait : subject.run.analysis.waits.of(finding.worst.op)) {
    const program::Call* const blocker =
        wait.blocker && !isRule(wait.cause) ? subject.callOf(wait.blocker) : nullptr;
    if (blocker != nullptr) {
      add(fmt::format("Issue '{}' before {{}}", nameOf(*waiter, *blocker)),
          nameOf(*blocker, *waiter),
          [step, other = blocker->step](Scenario& s) { return issueBefore(s, step, other); });
    }
  }
  return remedies;
}

std::vector<Edit> postponements(StepId step) {
  return {[=](Scenario& scenario) { return moveOutOfLoop(scenario, step); },
          [=](Scenario& scenario) { return moveDown(scenario, step, false); },
          [=](Scenario& scenario) { return moveDown(scenario, step, true); }};
}

bool keepsOrder(const Program& before, const Program& after) {
  return std::ranges::equal(
      canonicalOrder(before), canonicalOrder(after),
      [](const program::Call* a, const program::Call* b) { return *a == *b; });
}

}  // namespace streamscope::fix
