#include "core/4_scenario/document/parameters.h"

#include <gmock/gmock.h>

#include "core/4_scenario/document/parse.h"
#include "core/4_scenario/expand/expand.h"
#include "tests/support/course.h"

namespace streamscope::test {
namespace {

using testing::Contains;
using testing::IsSupersetOf;

Scenario withParameters() {
  return parseScenario(R"(
params: {work: 4.2ms, threads: 512, memory: pinned, half: $(work / 2)}
buffers: {h: {memory: $memory, size: 1MiB}}
steps: [kernel: {duration: $half, threads: $threads}]
variants: {plain: {}, long: {set: {work: 1s}}})",
                       "s");
}

TEST(Parameters, RangesSpanTheVariantsAndKeepWithinTheirFields) {
  const std::vector<ParameterRange> ranges = parameterRanges(withParameters(), {});
  ASSERT_EQ(ranges.size(), 3);
  EXPECT_THAT(ranges[0].values, IsSupersetOf({"1ms", "4.2ms", "1s"}));
  EXPECT_EQ(ranges[1].values.back(), "1024");
  EXPECT_THAT(ranges[2].values, Contains("pageable"));
  EXPECT_TRUE(ranges[1].isNumeric && !ranges[2].isNumeric);
}

TEST(Parameters, AValueChangesWhereItComesFrom) {
  Scenario scenario = withParameters();
  setParameter(scenario, {"long"}, "work", "2s");
  setParameter(scenario, {"long"}, "threads", "64");
  EXPECT_EQ(scenario.fields["variants"]["long"]["set"]["work"].text, "2s");
  EXPECT_EQ(scenario.fields["params"]["work"].text, "4.2ms");
  EXPECT_EQ(scenario.fields["params"]["threads"].text, "64");
}

TEST(Parameters, EveryLessonHasSomeToTry) {
  forEachVariant([](const Lesson& lesson, const ScenarioSource& source) {
    EXPECT_FALSE(parameterRanges(parseScenario(source.text, source.name), source.choices).empty())
        << lesson.name;
  });
}

}  // namespace
}  // namespace streamscope::test
