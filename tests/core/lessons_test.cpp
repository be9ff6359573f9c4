#include "core/lessons/lessons.h"

#include <gmock/gmock.h>

#include "core/analysis/expectations.h"
#include "core/formats/open_trace.h"
#include "core/scenario/expand.h"
#include "core/scenario/parse.h"

namespace streamscope::test {
namespace {

using testing::Contains;
using testing::Field;

/// Runs a check on every variant of every lesson.
void forEachVariant(const std::function<void(const Lesson&, const ScenarioSource&)>& check) {
  ASSERT_GE(listLessons().size(), 2);
  for (const Lesson& lesson : listLessons()) {
    ASSERT_GE(lesson.variants.size(), 2) << lesson.name;
    for (const std::string& variant : lesson.variants) {
      SCOPED_TRACE(lesson.name + " " + variant);
      check(lesson, {lesson.name, readScenarioText(lesson.file), {variant}});
    }
  }
}

// If this fails after a lesson's steps were changed, tools/record-lessons.sh records them anew.
TEST(Lessons, EachVariantHasARecordingOfItsOwnCallsInWhichItsExpectationsHold) {
  forEachVariant([](const Lesson& lesson, const ScenarioSource& source) {
    Trace recording = openTrace(lesson.recording(source.choices.variant));
    EXPECT_EQ(recording.info.source, SourceKind::Measured);
    EXPECT_TRUE(recording.info.warnings.empty());
    EXPECT_EQ(expand(recording.info.scenario), expand(source));

    recording.info.scenario = source;
    const Verdicts verdicts = checkExpectations(recording);
    EXPECT_FALSE(verdicts.checked.empty());
    for (const Verdict& verdict : verdicts.checked) {
      EXPECT_TRUE(verdict.held) << verdict.expectation << ": " << verdict.reason;
    }
  });
}

TEST(Lessons, EachAnswerIsOneOfTheChoices) {
  forEachVariant([](const Lesson& /*lesson*/, const ScenarioSource& source) {
    const Scenario scenario = parseScenario(source.text, source.name);
    const Node& variant = scenario.fields["variants"][source.choices.variant];
    EXPECT_THAT(variant["choices"].children, Contains(Field(&Node::text, variant["answer"].text)));
    EXPECT_FALSE(variant["explanation"].empty());
  });
}

TEST(Lessons, ARecordingStandsInOnlyForTheSameCalls) {
  const std::string text = readScenarioText(findScenarioFile("chunked-pipeline"));
  const auto found = findRecording(expand({"", text, {"pipelined", {"lanes=1"}}}));
  ASSERT_TRUE(found);
  EXPECT_EQ(found->info.scenario.choices.variant, "one-stream");
  EXPECT_FALSE(findRecording(expand({"", text, {"pipelined", {"work=4.3ms"}}})));
}

}  // namespace
}  // namespace streamscope::test
