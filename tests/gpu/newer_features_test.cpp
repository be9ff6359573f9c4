#include "core/4_scenario/expand/expand.h"
#include "tests/gpu/gpu_test.h"
#include "tests/support/simulation.h"

namespace streamscope::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

class NewerFeatures : public Gpu {
 protected:
  void SetUp() override {
    Gpu::SetUp();
    if (!IsSkipped() && measured("steps: [kernel]", 1).devices[DeviceId(0)].computeMajor < 9) {
      GTEST_SKIP() << "needs an H100 or a newer GPU";
    }
  }
};

TEST_F(NewerFeatures, AllRunTogetherInTheGuaranteedOrder) {
  const std::string scenario = contentsOf(dataFile("newer-features.yaml"));
  const Trace trace = measured(scenario);
  EXPECT_THAT(trace.info.warnings, IsEmpty());
  EXPECT_EQ(breachOfOrder(expand({"", scenario}), trace, 10 * kMicrosecond), "");
  EXPECT_EQ(trace.ops.size(), simulated(scenario).ops.size());
  EXPECT_EQ(trace.calls.size(), simulated(scenario).calls.size());

  EXPECT_EQ(op(trace, "pages").bytes, 2U << 20U);
  EXPECT_TRUE(overlap(op(trace, "primary"), op(trace, "dependent")));
  EXPECT_EQ(op(trace, "clusters").placedTogether, 8);
  EXPECT_EQ(op(trace, "together").placedTogether, 64);
  EXPECT_GT(op(trace, "together").start, op(trace, "clusters").end - 10 * kMicrosecond);
  const Op confined = op(trace, "confined");
  EXPECT_EQ(trace.streams[confined.stream].multiprocessors, 8);
  EXPECT_GT(confined.end - confined.start, 400 * kMicrosecond);  // Two waves.
  EXPECT_EQ(call(trace, "cudaEventQuery").kind, CallKind::Sync);
}

TEST_F(NewerFeatures, AnUpdateChangesWhatTheGraphRuns) {
  const Trace trace = measured(R"(steps:
  - repeat: {times: 3, as: i, steps: [graph: {build: update, steps: [kernel: {name: k$i, duration: $(1ms + i * 1ms)}]}]})");
  for (int i = 0; i < 3; ++i) {
    const Op kernel = op(trace, fmt::format("k{}", i));
    EXPECT_EQ((kernel.end - kernel.start) / kMillisecond, i + 1);
  }
}

TEST_F(NewerFeatures, AValueThatNeverComesEndsAtTheTimeOut) {
  const RunOutcome outcome =
      runOnGpu({.scenario = {"test", "steps: [await: {flag: f, stream: default}, kernel]"},
                .timeout = 100 * kMillisecond});
  EXPECT_EQ(outcome.failure.value().fault(), Fault::TimedOut);
  EXPECT_TRUE(outcome.trace);
}

TEST_F(NewerFeatures, WhatDoesNotFitIsRefused) {
  EXPECT_THAT(errorOf([] { measured("streams: {A: {sms: 1024}}\nsteps: [kernel: {stream: A}]"); }),
              HasSubstr("the green contexts need 1024 SMs"));
  EXPECT_THAT(errorOf([] { measured("steps: [kernel: {blocks: 100000, cooperative: true}]"); }),
              HasSubstr("of them at once"));
}

}  // namespace
}  // namespace streamscope::test
