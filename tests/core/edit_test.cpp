#include "core/4_scenario/document/edit.h"

#include <gmock/gmock.h>

#include "core/4_scenario/document/comments.h"
#include "core/4_scenario/document/parse.h"
#include "core/4_scenario/document/print.h"
#include "core/4_scenario/document/rename.h"
#include "core/4_scenario/document/variants.h"
#include "core/4_scenario/expand/expand.h"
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

TEST(Edit, SeveralStepsMoveTogetherButNotIntoThemselves) {
  Scenario scenario = withALoop();
  EXPECT_FALSE(moveSteps(scenario, std::array{StepId(0), StepId(1)}, {StepId(1)}));
  EXPECT_TRUE(moveSteps(scenario, std::array{StepId(3), StepId(0)}, {StepId(1), StepId(2)}));
  EXPECT_EQ(outline(scenario.steps), "1[0 3 2]");
}

TEST(Edit, AStepPutAmongThreadsGetsAThreadOfItsOwn) {
  Scenario scenario = parseScenario("steps: [threads: {each: [[sync]]}]", "s");
  insertSteps(scenario, parseSteps("- kernel: {name: k}"), {StepId(0)});
  EXPECT_EQ(expand(parseScenario(printScenario(scenario), "s")).threads.size(), 3);
}

TEST(Edit, CopiedStepsKeepTheirComments) {
  const Scenario scenario =
      parseScenario("steps:\n  - sync\n  # Why.\n  - kernel: {name: k}  # So.\n", "s");
  const Scenario pasted{
      .steps = parseSteps(printSteps(outermostSteps(scenario, std::array{StepId(1)})))};
  EXPECT_THAT(commentsOf(pasted), testing::ElementsAre(" So.", " Why."));
}

TEST(Edit, StepsKeepTheirIdsThroughAnEditOfTheText) {
  Scenario edited =
      parseScenario("steps: [sync, kernel: {}, repeat: {times: 9, steps: [sync]}, sync]", "s");
  inheritIds(edited, withALoop(), 4);
  EXPECT_EQ(outline(edited.steps), "0 4 1[2] 3");
}

TEST(Edit, LayingOutGivesTheLinesThatParsingWould) {
  const auto linesOf = [](const Scenario& scenario) {
    std::vector<int> lines;
    forEachStep(scenario.steps, [&](const Step& step) { lines.push_back(step.fields.keyAt.line); });
    return lines;
  };
  Scenario scenario = parseScenario(readScenarioText(dataFile("whole-language.yaml")), "s");
  removeStep(scenario, StepId(0));
  const Scenario parsed = parseScenario(layOutScenario(scenario), "s");
  EXPECT_EQ(linesOf(scenario), linesOf(parsed));
}

TEST(Edit, AnEmptySectionOfVariantsIsNoVariant) {
  Scenario scenario = parseScenario("steps: [kernel: {}]", "s");
  section(scenario, "variants");
  EXPECT_EQ(chosenVariant(scenario, {}).key, "");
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
