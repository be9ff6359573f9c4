// $RC_PARAMS sets the seed and the number of cases; see tests/CMakeLists.txt.

#include <algorithm>
#include <map>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "bench/accuracy/random_scenario.h"
#include "core/3_trace/validate.h"
#include "core/4_scenario/check/check.h"
#include "core/4_scenario/check/overlap.h"
#include "core/4_scenario/document/parse.h"
#include "core/4_scenario/document/print.h"
#include "core/4_scenario/expand/expand.h"
#include "core/4_scenario/sim/simulate.h"
#include "tests/property/brute_force.h"
#include "tests/property/small_scenario.h"
#include "tests/support/simulation.h"

namespace streamscope::test {
namespace {

unsigned pick(unsigned least, unsigned end) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, end));
}

std::string pickScenario() {
  std::string text = smallScenario(*rc::gen::container<std::vector<unsigned>>(
      90, rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0U, 10'000U))));
  RC_LOG() << text;
  return text;
}

void checkRaces(const std::vector<Problem>& problems, const Program& program,
                const Possibilities& truth) {
  std::set<std::uint32_t> named;
  Possibilities::Pairs reported;
  for (const Problem& problem : problems) {
    if (problem.kind == ProblemKind::Race) {
      RC_PRE(!program[problem.parties[0].position]
                  .is<program::Record>());  // Which it binds to is open.
      reported.emplace(problem.parties[0].position.value(), problem.parties[1].position.value());
      named.insert({problem.parties[0].position.value(), problem.parties[1].position.value()});
    }
  }
  RC_ASSERT(std::ranges::includes(truth.races, reported));
  for (const auto& [a, b] : truth.races) {  // Of several in one stream, it names the last.
    RC_ASSERT(named.contains(a) || named.contains(b));
  }
  RC_TAG(truth.races.empty() ? "no race" : "race");
}

TEST(Property, TheCheckerAgreesWithTryingEveryOrder) {
  EXPECT_TRUE(rc::check([] {
    const std::string text = pickScenario();
    const Program program = expand({"", text});
    const std::vector<Problem> problems = problemsOf(text);
    const bool deadlocks = tryEveryOrder(program, true).deadlock;
    RC_ASSERT(hasProblem(problems, ProblemKind::Deadlock) == deadlocks);
    if (deadlocks) {
      RC_TAG("deadlock");
      return;
    }
    const Possibilities truth = tryEveryOrder(program, false);
    if (!truth.useOutsideLife) {  // Once memory is gone, races on it are beside the point.
      checkRaces(problems, program, truth);
    }
    RC_ASSERT(hasProblem(problems, ProblemKind::UseAfterFree) == truth.useOutsideLife);
    RC_ASSERT(hasProblem(problems, ProblemKind::UnrecordedEvent) == truth.unrecordedWait);
    RC_ASSERT(hasProblem(problems, ProblemKind::TimerMissesWork) == truth.timerMissesWork);
  }));
}

TEST(Property, NoSimulationBreaksTheGuaranteedOrder) {
  EXPECT_TRUE(rc::check([] {
    const Program program = expand({"", pickScenario()});
    const Profile profile{.copyEngines = pick(1, 3),
                          .hardwareQueues = pick(1, 4),
                          .inlinePinned = pick(0, 12),
                          .inlinePageable = pick(0, 12)};
    const Trace trace = simulate(program, profile).trace;
    RC_ASSERT(findInconsistency(trace) == "");
    std::map<std::uint32_t, Op> ops;
    for (const OpId id : trace.ops.ids()) {
      ops[trace.calls[trace.ops[id].call].position.value()] = trace.ops[id];
    }
    for (const auto& [first, second] : tryEveryOrder(program, false).alwaysBefore) {
      if (ops.contains(second)) {  // After a deadlock, it may not have started.
        RC_ASSERT(ops.at(first).end <= ops.at(second).start);
      }
    }
  }));
}

TEST(Property, TwoRegionsShareAByteExactlyWhenTheyDo) {
  EXPECT_TRUE(rc::check([] {
    const auto region = [] {
      program::Region result{.offset = pick(0, 120), .width = pick(1, 6), .rows = pick(1, 9)};
      result.pitch = result.rows == 1 && pick(0, 2) == 0 ? 0 : result.width + pick(0, 30);
      return result;
    };
    const program::Region a = region();
    const program::Region b = region();
    RC_ASSERT(check::shareAByte(a, b) == touchSameByte(a, b));
  }));
}

bool sameSteps(const std::vector<Step>& a, const std::vector<Step>& b) {
  return std::ranges::equal(a, b, [](const Step& x, const Step& y) {
    return x.id == y.id && x.kind == y.kind && sameValue(x.fields, y.fields) &&
           sameSteps(x.body, y.body);
  });
}

TEST(Property, PrintingAndParsingGivesTheSameScenario) {
  EXPECT_TRUE(rc::check([] {
    Scenario scenario = parseScenario(
        pick(0, 20) == 19 ? accuracy::randomScenario(pick(0, 100'000)).text : pickScenario(), "");
    const auto anyText = rc::gen::nonEmpty(rc::gen::container<std::string>(
        rc::gen::elementOf(std::string("ab 1.:#-?,[]{}&*!|>'\"%@`~\\\n\t()"))));
    scenario.fields.set("about", *anyText);
    if (Step& step = scenario.steps.front(); !step.canHoldSteps()) {
      step.fields.set("note", *anyText);
    }
    const Scenario again = parseScenario(printScenario(scenario), "");
    RC_ASSERT(again.fields["about"].text == scenario.fields["about"].text);
    RC_ASSERT(sameSteps(again.steps, scenario.steps));
    RC_ASSERT(expand(again) == expand(scenario));
  }));
}

}  // namespace
}  // namespace streamscope::test
