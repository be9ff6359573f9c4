#include <cmath>

#include <fmt/core.h>

#include "core/4_scenario/document/parse.h"
#include "core/4_scenario/document/print.h"
#include "core/6_experiment/fix/fix.h"
#include "core/7_session/run/calibrate.h"
#include "tests/gpu/gpu_test.h"
#include "tests/support/wait_cases.h"

namespace streamscope::test {
namespace {

class GpuCause : public Gpu, public testing::WithParamInterface<WaitCase> {};

TEST_P(GpuCause, IsNamedAndItsRemovalEndsTheWait) {
  const AnalysedTrace on(measured(GetParam().source(true).text));
  const AnalysedTrace off(measured(GetParam().source(false).text));
  EXPECT_EQ(whyNotRemoved(GetParam(), on, off), "");
}
INSTANTIATE_TEST_SUITE_P(Each, GpuCause, testing::ValuesIn(causeCases()), kByName);

class GpuFinding : public Gpu, public testing::WithParamInterface<WaitCase> {};

TEST_P(GpuFinding, IsFoundButNotInANearMiss) {
  const FindingKind kind = enumFromName<FindingKind>(GetParam().name).value();
  for (const bool on : {true, false}) {
    const Analysis analysis = analyse(measured(GetParam().source(on).text));
    EXPECT_EQ(findingOf(analysis.findings, kind) != nullptr, on);
  }
}
INSTANTIATE_TEST_SUITE_P(Each, GpuFinding, testing::ValuesIn(findingCases()), kByName);

/// One test for all, as they share a calibration.
TEST_F(Gpu, EachFixTakesTheTimeThatWasPredicted) {
  const Profile profile = calibrate();
  for (const FixCase& each : fixCases()) {
    const AnalysedTrace run(measured(each.source.text));
    const Fixes fixes = proposeFixes(parseScenario(each.source.text, each.name), {}, run, profile);
    EXPECT_THAT(fixes.offered, testing::Contains(testing::Field(&Fix::title, each.title)))
        << each.name;
    for (const Fix& fix : fixes.offered) {
      const auto wall =
          static_cast<double>(extentOf(measured(printScenario(fix.scenario), 5)).duration());
      const double error = wall / static_cast<double>(fix.predictedWall) - 1;
      fmt::print("{:<18}{:>+6.1f}%  {}\n", each.name, 100 * error, fix.title);
      EXPECT_LT(std::abs(error), 0.1) << each.name << ": " << fix.title;
    }
  }
}

}  // namespace
}  // namespace streamscope::test
