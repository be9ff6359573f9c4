#include "tests/support/course.h"

#include "core/4_scenario/check/check.h"
#include "core/4_scenario/document/parse.h"
#include "core/6_experiment/lessons/expectations.h"

namespace streamscope::test {

void forEachVariant(const std::function<void(const Lesson&, const ScenarioSource&)>& visit) {
  for (const Lesson& lesson : listLessons()) {
    for (const std::string& variant : lesson.variants) {
      visit(lesson, {lesson.name, readScenarioText(lesson.file), {variant}});
    }
  }
}

std::string unmetExpectations(const ScenarioSource& source, RunTarget target,
                              const RunControls& controls) {
  constexpr Nanos kHung = 200 * kMillisecond;
  const bool deadlocks =
      hasProblem(runScenario({source}, {Backend::Sim}).problems, ProblemKind::Deadlock);
  target.force = true;
  const RunResult result =
      runScenario({source, 1, deadlocks ? kHung : kDefaultTimeout}, target, controls);
  const auto& [trace, failure] = result.outcome;
  if (deadlocks && target.backend == Backend::Gpu &&
      (!failure || failure->fault() != Fault::TimedOut)) {
    return "it did not hang";
  }
  if (!trace || (failure && !deadlocks)) {
    return failure->what();
  }

  const auto wallOf = [&](const std::string& variant) {
    const RunRequest other{{source.name, source.text, {variant}}};
    return extentOf(wholeTrace(runScenario(other, target, controls).outcome)).duration();
  };
  const Verdicts verdicts = checkExpectations(*trace, analyse(*trace), &result.problems, wallOf);
  std::string unmet = verdicts.checked.empty() ? "it expects nothing" : "";
  for (const Verdict& verdict : verdicts.checked) {
    unmet += verdict.held ? "" : verdict.expectation + ": " + verdict.reason + '\n';
  }
  return unmet;
}

}  // namespace streamscope::test
