#include "core/scenario/edit.h"

#include <gmock/gmock.h>

#include "core/scenario/expand.h"
#include "core/scenario/parse.h"
#include "core/scenario/print.h"
#include "core/scenario/rename.h"
#include "tests/support/support.h"

namespace streamscope::test {
namespace {

using testing::HasSubstr;

/// The ids, with each loop's body in brackets: "0 1[2] 3".
std::string outline(const std::vector<Step>& steps) {
  std::string text;
  for (const Step& step : steps) {
    text += (text.empty() ? "" : " ") + std::to_string(step.id.value());
    text += step.canHoldSteps() ? "[" + outline(step.body) + "]" : "";
  }
  return text;
}

Scenario withALoop() {
  return parseScenario("steps: [sync, repeat: {times: 1, steps: [sync]}, sync]", "s");
}

TEST(Edit, AStepMovesThroughALoopLineByLine) {
  Scenario scenario = withALoop();
  for (const char* expected : {"1[0 2] 3", "1[2 0] 3", "1[2] 0 3", "1[2] 3 0"}) {
    ASSERT_TRUE(moveStep(scenario, StepId(0), Direction::Later));
    EXPECT_EQ(outline(scenario.steps), expected);
  }
  EXPECT_FALSE(moveStep(scenario, StepId(0), Direction::Later));
  while (moveStep(scenario, StepId(0), Direction::Earlier)) {
  }
  EXPECT_EQ(outline(scenario.steps), "0 1[2] 3");
}

TEST(Edit, IdsAreNeverGivenOutTwice) {
  Scenario scenario = withALoop();
  EXPECT_EQ(removeStep(scenario, StepId(3)), StepId(1));
  insertStep(scenario, *findStep(scenario, StepId(1)), StepId(1), false);
  insertStep(scenario, {}, StepId(1), true);
  EXPECT_EQ(outline(scenario.steps), "0 1[2 6] 4[5]");
}

Scenario withNames() {
  return parseScenario(R"(
params: {n: 2}
streams: {s: {count: $n}, s9: {}}
buffers: {d: {memory: device, size: 8}}
steps:
  - kernel: {name: s, stream: s$(n - 1), duration: 1us, reads: [d, {buffer: d, size: $n}]}
  - repeat: {times: 1, as: i, steps: [sync: {stream: s0}, sync: {stream: s9}]}
variants: {v: {set: {n: 3}}})",
                       "s");
}

TEST(Edit, RenamingFollowsEveryUse) {
  Scenario scenario = withNames();
  renameEntry(scenario, "params", "n", "lanes");
  renameEntry(scenario, "streams", "s", "lane");
  renameEntry(scenario, "buffers", "d", "data");
  const std::string text = printScenario(scenario);
  EXPECT_THAT(text, HasSubstr("{name: s, stream: lane$(lanes - 1), duration: 1us, reads: [data, "
                              "{buffer: data, size: $lanes}]}"));
  EXPECT_THAT(text, HasSubstr("{stream: s9}"));
  EXPECT_EQ(expand(scenario).calls, expand(withNames()).calls);
}

TEST(Edit, RenamingRefusesWhatWouldChangeTheMeaning) {
  Scenario scenario = withNames();
  EXPECT_THAT(errorOf([&] { renameEntry(scenario, "streams", "s", "s9"); }), HasSubstr("is taken"));
  EXPECT_THAT(errorOf([&] { renameEntry(scenario, "params", "n", "i"); }), HasSubstr("a loop"));
  EXPECT_THAT(errorOf([&] { renameEntry(scenario, "params", "n", "a b"); }),
              HasSubstr("cannot name"));
  EXPECT_EQ(printScenario(scenario), printScenario(withNames()));
}

TEST(Edit, ARemovedParameterLeavesTheVariantsToo) {
  Scenario scenario = withNames();
  removeEntry(scenario, "params", "n");
  EXPECT_TRUE(scenario.fields["variants"]["v"]["set"].empty());
}

}  // namespace
}  // namespace streamscope::test
