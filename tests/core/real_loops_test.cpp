#include <gmock/gmock.h>

#include "core/3_trace/sites.h"
#include "tests/support/recorded_loops.h"

namespace streamscope::test {
namespace {

auto isWithinPercent(int percent, Nanos microseconds) {
  const Nanos time = microseconds * kMicrosecond;
  return testing::AllOf(testing::Ge(time - time * percent / 100),
                        testing::Le(time + time * percent / 100));
}

struct FaultyLoop {
  const char* name;
  FindingKind finding;
  const char* site;
  const char* advice;
  /// An iteration by the program's own clock, in microseconds.
  Nanos own;
  /// The same for the twin. Left out where docs/benchmarks.md shows that the prediction misses it.
  std::optional<Nanos> fixed;
};

constexpr auto kFaultyLoops = std::to_array<FaultyLoop>({
    {"loader", FindingKind::HostBound, "pytorch_loops.py:54", "num_workers", 24110, 5897},
    {"loss_item", FindingKind::SyncStall, "pytorch_loops.py:74", ".item()", 12514, 8240},
    {"empty_cache", FindingKind::ImplicitSync, "pytorch_loops.py:130", "empty_cache", 6398, {}},
    {"decoding", FindingKind::LaunchBound, "pytorch_loops.py:154", "torch.compile", 6804, 517},
    {"offloading", FindingKind::SingleStream, "pytorch_loops.py:184", "torch.cuda.Stream", 10044,
     5030},
    {"pageable_batches", FindingKind::PageableCopy, "pytorch_loops.py:198", "pin_memory", 7928,
     2744},
    {"checkpoint", FindingKind::HostBound, "pytorch_loops.py:225", "torch.save", 7310, 3908},
    {"springs", FindingKind::LaunchBound, "cupy_loops.py:19", "capture", 5956, 489},
    {"tiny_kernels", FindingKind::LaunchBound, "cuda_loops.cu:177", "graph", 4159, 1006},
    {"convergence", FindingKind::SyncStall, "cupy_loops.py:53", "cupy.where", 3574, 1757},
    {"scratch_memory", FindingKind::ImplicitSync, "cuda_loops.cu:131", "cudaMallocAsync", 4590,
     2291},
    {"slow_input", FindingKind::HostBound, "cuda_loops.cu:141", "another thread", 6256, 3186},
    {"early_wait", FindingKind::SyncStall, "openacc_loop.c:57", "async", 8417, 4873},
});

class RealLoop : public testing::TestWithParam<FaultyLoop> {};

TEST_P(RealLoop, HasItsFaultItsLineAndItsTimes) {
  const FaultyLoop& truth = GetParam();
  const AnalysedTrace run = recordedLoop(truth.name);
  const Nanos mean = run.analysis.loop.value().mean();
  const Finding& top = run.analysis.findings.at(0);
  EXPECT_THAT(mean, isWithinPercent(3, truth.own));
  EXPECT_EQ(top.kind, truth.finding);
  EXPECT_TRUE(top.matters());
  EXPECT_EQ(placeOf(run.trace, siteFrameOf(run.trace, top.sites.at(0).stack)), truth.site);
  EXPECT_THAT(run.adviceFor(top), testing::HasSubstr(truth.advice));
  if (truth.fixed) {
    EXPECT_THAT(mean - run.gainOf(top).value(), isWithinPercent(15, *truth.fixed));
  }
}

INSTANTIATE_TEST_SUITE_P(Each, RealLoop, testing::ValuesIn(kFaultyLoops),
                         [](const auto& each) { return each.param.name; });

TEST(RealLoops, SayHowManyWorkersTheFixNeeds) {
  const auto messageIn = [](const char* name) {
    const AnalysedTrace run = recordedLoop(name);
    return messageOf(run.analysis.findings.at(0), run.trace);
  };
  EXPECT_THAT(messageIn("loader"), testing::HasSubstr("at least 4 threads or workers"));
  EXPECT_THAT(messageIn("early_wait"), testing::Not(testing::HasSubstr("workers")));
}

TEST(RealLoops, ThatAreSoundHaveNothingThatMatters) {
  for (const auto& [name, own] : {std::pair("sound_shapes", 5420),
                                  {"sound_accumulation", 9276},
                                  {"sound_pipeline", 6495},
                                  {"sound_graph", 6521}}) {
    const AnalysedTrace run = recordedLoop(name);
    EXPECT_THAT(run.analysis.loop.value().mean(), isWithinPercent(3, own)) << name;
    EXPECT_TRUE(std::ranges::none_of(run.analysis.findings, &Finding::matters)) << name;
  }
}

TEST(RealLoops, OfResNetAreItsMarkedStepsAfterTheWarmUp) {
  const AnalysedTrace run = recordedLoop("resnet-pageable");
  EXPECT_EQ(run.analysis.loop.value().count(), 20);
  EXPECT_THAT(run.analysis.loop.value().mean(), isWithinPercent(3, 45'000));
  EXPECT_EQ(run.analysis.findings.at(0).kind, FindingKind::PageableCopy);
}

TEST(RealLoops, OfALanguageModelAreItsTokens) {
  const AnalysedTrace run = recordedLoop("llama-generate");
  const Loop& loop = run.analysis.loop.value();
  EXPECT_EQ(loop.count(), 80);
  EXPECT_NEAR(loop.cuts[loop.typical() + 1].ops - loop.cuts[loop.typical()].ops, 715, 15);
  const Finding& top = run.analysis.findings.at(0);
  EXPECT_EQ(top.kind, FindingKind::LaunchBound);
  EXPECT_GT(percentOf(top.cost, top.outOf), 80);
}

}  // namespace
}  // namespace streamscope::test
