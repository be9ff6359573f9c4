#include "core/4_scenario/expand/link.h"

#include <gmock/gmock.h>

#include "core/4_scenario/document/parse.h"
#include "core/4_scenario/document/print.h"
#include "tests/support/simulation.h"
#include "tests/support/support.h"

namespace streamscope::test {
namespace {

using testing::HasSubstr;

/// Its calls are a0, b0, a1, b1, a2, b2 and then the host's.
Scenario inALoop() {
  return parseScenario(R"(
streams: {A: {}, B: {}}
steps:
  - repeat:
      times: 3
      as: i
      steps:
        - kernel: {name: a$i, stream: A, duration: 1ms}
        - kernel: {name: b$i, stream: B, duration: 3ms}
  - host: {duration: 1us})",
                       "s");
}

bool startsAsItEnds(const Trace& trace, std::string_view later, std::string_view earlier) {
  const Nanos gap = op(trace, later).start - op(trace, earlier).end;
  return gap >= 0 && gap < 50 * kMicrosecond;
}

TEST(Link, OneEventServesWithinARound) {
  Scenario scenario = inALoop();
  linkSteps(scenario, {}, StepId(1), StepId(2));
  EXPECT_THAT(printScenario(scenario), HasSubstr("- wait: {event: done, stream: B}"));
  EXPECT_TRUE(startsAsItEnds(simulated(printScenario(scenario)), "b0", "a0"));
}

TEST(Link, EveryRoundWaitsAtTheSameDistance) {
  Scenario scenario = inALoop();
  linkCalls(scenario, {}, CallPosition(1), CallPosition(2));
  const Trace trace = simulated(printScenario(scenario));
  EXPECT_TRUE(startsAsItEnds(trace, "a1", "b0"));
  EXPECT_TRUE(startsAsItEnds(trace, "a2", "b1"));
  EXPECT_TRUE(problemsOf(printScenario(scenario)).empty());
}

TEST(Link, TheHostWaitsByASyncForTheRoundThatWasChosen) {
  Scenario scenario = inALoop();
  linkCalls(scenario, {}, CallPosition(3), CallPosition(6));
  const Trace trace = simulated(printScenario(scenario));
  EXPECT_LT(std::abs(call(trace, "cudaEventSynchronize").end - op(trace, "b1").end),
            50 * kMicrosecond);
}

TEST(Link, WhatCannotWaitIsRefusedAndChangesNothing) {
  Scenario scenario = inALoop();
  EXPECT_THAT(errorOf([&] { linkCalls(scenario, {}, CallPosition(1), CallPosition(0)); }),
              HasSubstr("is issued after it"));
  EXPECT_THAT(errorOf([&] { linkSteps(scenario, {}, StepId(3), StepId(1)); }),
              HasSubstr("in no stream"));
  EXPECT_THAT(errorOf([&] { linkSteps(scenario, {}, StepId(0), StepId(3)); }),
              HasSubstr("a call of their own"));
  EXPECT_EQ(printScenario(scenario), printScenario(inALoop()));
}

}  // namespace
}  // namespace streamscope::test
