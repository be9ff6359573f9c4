// From a finding in a program's loop, through a replica of its typical case, to a fix.

#include <gmock/gmock.h>

#include "core/4_analysis/typical_case.h"
#include "core/4_scenario/document/parse.h"
#include "core/6_experiment/fix/fix.h"
#include "core/6_experiment/replica/replica.h"
#include "tests/support/made_up_program.h"
#include "tests/support/recorded_loops.h"
#include "tests/support/simulation.h"

namespace streamscope::test {
namespace {

struct TriedFix {
  std::string title;
  Nanos gain = 0;
};

/// The best that the replica offers for a finding that matters; empty if it offers none.
TriedFix tryTheFix(const AnalysedTrace& run, FindingKind kind) {
  const Finding* const finding = findingOf(run.analysis.findings, kind);
  if (finding == nullptr || !finding->matters()) {
    ADD_FAILURE() << nameOf(kind) << " does not matter";
    return {};
  }
  const std::string text = replicate(run.trace, typicalRangeOf(run, *finding)).text;
  const Profile profile = profileOf(text);
  const Fixes fixes = proposeFixes(parseScenario(text, "test"), {},
                                   AnalysedTrace(simulated(text, profile)), profile);
  TriedFix best;
  for (const Fix& fix : fixes.offered) {
    if (const Nanos gain = fixes.simulatedWall - fix.predictedWall;
        fix.finding == kind && gain > best.gain) {
      best = {fix.title, gain};
    }
  }
  return best;
}

class TryTheFixOfARecording : public testing::TestWithParam<std::string> {};

TEST_P(TryTheFixOfARecording, SavesTimeForEachFindingThatMatters) {
  const AnalysedTrace run = recordedLoop(GetParam());
  ASSERT_TRUE(run.analysis.findings.at(0).matters());
  for (const Finding& finding : run.analysis.findings) {
    if (finding.matters()) {
      EXPECT_GT(tryTheFix(run, finding.kind).gain, 0) << nameOf(finding.kind);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Each, TryTheFixOfARecording,
                         testing::Values("checkpoint", "convergence", "decoding", "early_wait",
                                         "empty_cache", "loader", "loss_item", "offloading",
                                         "pageable_batches", "scratch_memory", "slow_input"),
                         [](const auto& each) { return each.param; });

TEST(TryTheFix, IssuesAnUploadAheadIfASyncComesBeforeIt) {
  MadeUpProgram program;
  for (int step = 0; step < 30; ++step) {
    program.upload(50'000'000, 1000);
    program.kernels("step_", 8, 250);
    program.item();
  }
  const TriedFix fix = tryTheFix(program.analysed(), FindingKind::SingleStream);
  EXPECT_EQ(fix.title, "Issue the uploads ahead, on a stream of their own");
  EXPECT_THAT(fix.gain / kMicrosecond, testing::AllOf(testing::Gt(900), testing::Lt(1100)));
}

TEST(TryTheFix, TakesARareIterationIfOnlySuchHaveTheFinding) {
  MadeUpProgram program;
  for (int step = 0; step < 60; ++step) {
    for (int piece = 0; step % 10 == 3 && piece < 400; ++piece) {
      program.upload(1000, 8);
    }
    program.kernels("step_", 8, 250);
    program.item();
  }
  EXPECT_EQ(tryTheFix(program.analysed(), FindingKind::SmallCopies).title,
            "Gather 400 uploads in one");
}

}  // namespace
}  // namespace streamscope::test
