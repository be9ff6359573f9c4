// The edits that remove a race.

#include <algorithm>

#include <fmt/core.h>

#include "core/4_scenario/check/check.h"
#include "core/4_scenario/document/edit.h"
#include "core/4_scenario/expand/expand.h"
#include "core/4_scenario/expand/link.h"
#include "core/6_experiment/fix/remedy.h"

namespace streamscope::fix {
namespace {

enum class Waiter : std::uint8_t { Stream, Host };

bool isWrittenBefore(const Scenario& scenario, StepId a, StepId b) {
  StepId first;
  forEachStep(scenario.steps, [&](const Step& step) {
    first = !first && (step.id == a || step.id == b) ? step.id : first;
  });
  return first != b;
}

/// Makes the later party of a race wait for the earlier. False if no event can.
bool addEventFor(const Problem& race, Waiter waiter, const Program& program, const Choices& choices,
                 Scenario& scenario) {
  const Problem::Party& earlier = race.parties.front();
  const Problem::Party& later = race.parties.back();
  // An event cannot cross a graph's edge, so it goes beside the launch, unless both are nodes of
  // it.
  const auto stepOf = [&](const Problem::Party& party) {
    return findStep(scenario,
                    earlier.position == later.position ? party.step : program[party.position].step);
  };
  const Step* const first = stepOf(earlier);
  const Step* const second = stepOf(later);
  if (first == nullptr || second == nullptr || !program[earlier.position].stream) {
    return false;
  }
  if (!isWrittenBefore(scenario, first->id, second->id)) {
    linkCalls(scenario, choices, earlier.position, later.position);  // To a later round of a loop.
    return true;
  }
  const std::string event = unusedEventName(scenario, program);
  const Step record = companionOf(
      *first, StepKind::Record,
      {{"event", event}, {"stream", first->fields["stream"].text}, {"timing", "false"}});
  const Step wait =
      waiter == Waiter::Host || !program[later.position].stream
          ? companionOf(*second, StepKind::Sync, {{"event", event}})
          : companionOf(*second, StepKind::Wait,
                        {{"event", event}, {"stream", second->fields["stream"].text}});
  const StepId waiting = second->id;
  insertSteps(scenario, {record}, placeBeside(scenario, first->id, Direction::Later));
  insertSteps(scenario, {wait}, placeBeside(scenario, waiting, Direction::Earlier));
  return true;
}

Remedy recordingStream(const Subject& subject, const Problem& race) {
  const program::Call& free = subject.program[race.earlyFree];
  const program::Call& user = subject.program[race.parties.front().position];
  const auto naming = [&](const std::string& stream) -> Edit {
    return [stream, id = free.step](Scenario& scenario) {
      const Step& step = *findStep(scenario, id);
      insertSteps(scenario,
                  {companionOf(step, StepKind::RecordStream,
                               {{"buffer", step.fields["buffer"].text}, {"stream", stream}})},
                  placeBeside(scenario, id, Direction::Earlier));
      return true;
    };
  };
  return {"Call record_stream before freeing {}",
          {{subject.program[free.as<program::CacheCall>()->buffer].name,
            {naming(streamAsWritten(subject.scenario, user)),
             naming(subject.program[user.stream].name)}}}};
}

Remedy missingEvents(const std::vector<Problem>& problems, std::size_t race, const Choices& choices,
                     const Profile& profile) {
  std::set<ProblemKey> others;
  std::ranges::transform(problems, std::inserter(others, others.end()), keyOf);
  others.erase(keyOf(problems[race]));
  // In a loop, two steps can also race from one round to the next. The check reports that, and any
  // race that this one has hidden, only once the first event is there.
  const auto ordering = [&](Waiter waiter) -> Edit {
    return [=](Scenario& scenario) {
      constexpr int kMostEvents = 4;
      for (int added = 0; added < kMostEvents; ++added) {
        const Program program = expand(scenario, choices);
        const std::vector<Problem> left = findProblems(scenario, program, profile);
        const auto next = std::ranges::find_if(left, [&](const Problem& problem) {
          return problem.kind == ProblemKind::Race && !others.contains(keyOf(problem));
        });
        if (next == left.end() || !addEventFor(*next, waiter, program, choices, scenario)) {
          return next == left.end();
        }
      }
      return true;
    };
  };
  const Problem::Party& first = problems[race].parties.front();
  const Problem::Party& second = problems[race].parties.back();
  return {fmt::format("Add an event, so that '{}' waits for {{}}",
                      tellApart(second.label, second.line, first.label)),
          {{tellApart(first.label, first.line, second.label),
            {ordering(Waiter::Stream), ordering(Waiter::Host)}}}};
}

}  // namespace

ProblemKey keyOf(const Problem& problem) {
  const auto [first, second] =
      std::minmax(problem.parties.front().step, problem.parties.back().step);
  return {problem.kind, first, second};
}

Remedy orderingOf(const Subject& subject, const std::vector<Problem>& problems, std::size_t race,
                  const Choices& choices, const Profile& profile) {
  const Problem::Party& later = problems[race].parties.back();
  if (problems[race].skipsGridWait) {
    return {"Make {} wait for the kernel before it",
            {{later.label, {[step = later.step](Scenario& scenario) {
                return setStepField(scenario, step, "grid_wait", "");
              }}}}};
  }
  return problems[race].earlyFree ? recordingStream(subject, problems[race])
                                  : missingEvents(problems, race, choices, profile);
}

}  // namespace streamscope::fix
