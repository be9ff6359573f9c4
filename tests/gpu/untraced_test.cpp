// compute-sanitizer and the tracer cannot share a process. These run the other tests' scenarios
// without the tracer, so that it can check every kernel and call of the runner.

#include "core/4_scenario/check/check.h"
#include "core/4_scenario/document/parse.h"
#include "core/4_scenario/expand/expand.h"
#include "tests/gpu/gpu_test.h"
#include "tests/support/course.h"
#include "tests/support/wait_cases.h"

namespace streamscope::test {
namespace {

class Untraced : public Gpu {
 protected:
  static void expectToRun(const ScenarioSource& source) {
    const Scenario scenario = parseScenario(source.text, source.name);
    const Program program = expand(scenario, source.choices);
    if (program.devices == 1 &&
        !hasProblem(findProblems(scenario, program, {}), ProblemKind::Deadlock)) {
      const RunOutcome outcome = runOnGpu({.scenario = source, .traced = false});
      EXPECT_FALSE(outcome.failure)
          << source.name << ' ' << source.choices.variant << ": " << outcome.failure->what();
    }
  }
};

TEST_F(Untraced, TheWholeLanguageRuns) {
  expectToRun({"whole-language", contentsOf(dataFile("whole-language.yaml"))});
}

TEST_F(Untraced, EveryCaseOfACauseOrAFindingRuns) {
  for (const std::vector<WaitCase>& cases : {causeCases(), findingCases()}) {
    for (const WaitCase& each : cases) {
      expectToRun(each.source(true));
    }
  }
}

TEST_F(Untraced, EveryLessonRuns) {
  forEachVariant(
      [](const Lesson& /*lesson*/, const ScenarioSource& source) { expectToRun(source); });
}

}  // namespace
}  // namespace streamscope::test
