#include <gmock/gmock.h>

#include "core/4_analysis/analysis.h"
#include "core/4_analysis/waits/sentences.h"
#include "core/4_scenario/expand/expand.h"
#include "core/4_scenario/profile/profile_file.h"
#include "core/4_scenario/sim/other_orders.h"
#include "tests/support/simulation.h"
#include "tests/support/support.h"

// Clusters, cooperative launches, green contexts and priorities in graphs. The times are those that
// an H200 gave.
namespace streamscope::test {
namespace {

using testing::HasSubstr;

std::string withPlacingStreams(std::string_view steps) {
  return fmt::format(
      R"(streams: {{s: {{count: 3, non_blocking: true}}, urgent: {{non_blocking: true, priority: -5}},
  few: {{sms: 16}}, many: {{count: 2, sms: 96, green_context: many}}}}
steps: [{}])",
      steps);
}

Trace placedOnH200(std::string_view steps) {
  return simulated(withPlacingStreams(steps), loadProfile("h200"));
}

/// To the nearest hundred microseconds.
Nanos hundredsOf(Nanos time) {
  return (time + 50 * kMicrosecond) / (100 * kMicrosecond);
}

TEST(Placement, LargeClustersCannotUseEverySm) {
  for (const auto& [cluster, blocks, waves] :
       {std::tuple(1, 128, 1), {2, 128, 1}, {4, 120, 1}, {4, 128, 2}, {8, 120, 1}, {8, 128, 2}}) {
    const Op kernel =
        op(placedOnH200(fmt::format(
               "kernel: {{cluster: {}, blocks: {}, shared_memory: 200KiB, duration: 100us}}",
               cluster, blocks)),
           "kernel");
    EXPECT_EQ(hundredsOf(kernel.end - kernel.start), waves) << cluster << ' ' << blocks;
  }
}

TEST(Placement, AClusterNeedsNeighboursAndHoldsUpNoOtherKernel) {
  for (const auto& [taken, start] : {std::pair(64, 0), {100, 3}, {124, 3}}) {
    const Trace trace = placedOnH200(
        fmt::format("kernel: {{stream: s0, blocks: {}, shared_memory: 200KiB, duration: 300us}}, "
                    "kernel: {{name: cluster, stream: s1, blocks: 8, cluster: 8, shared_memory: "
                    "200KiB, duration: 50us}}, kernel: {{name: small, stream: s2}}",
                    taken));
    EXPECT_EQ(hundredsOf(op(trace, "cluster").start), start) << taken;
    EXPECT_EQ(hundredsOf(op(trace, "small").start), 0) << taken;
  }
}

TEST(Placement, ACooperativeKernelWaitsForAllItsRoomAndSoDoLaterKernels) {
  for (const auto& [blocks, start] : {std::pair(256, 0), {264, 3}}) {
    const Trace trace = placedOnH200(
        fmt::format("kernel: {{stream: s0, blocks: 8, threads: 1024, duration: 300us}}, "
                    "kernel: {{name: all, stream: s1, blocks: {}, threads: 1024, cooperative: "
                    "true, duration: 100us}}, kernel: {{name: small, stream: urgent}}",
                    blocks));
    EXPECT_EQ(hundredsOf(op(trace, "all").start), start);
    EXPECT_EQ(hundredsOf(op(trace, "small").start), start + 1);
  }
}

TEST(Placement, TheAnalysisSaysWhatRoomWasLacking) {
  const auto whyItWaited = [](std::string_view steps) {
    const AnalysedTrace run(placedOnH200(steps));
    return describeWaitOfOp(run.trace, run.analysis.waits.releaseOf(OpId(1))).text();
  };
  EXPECT_THAT(
      whyItWaited("kernel: {name: few, stream: s0, blocks: 8, threads: 1024, duration: 300us}, "
                  "kernel: {stream: s1, blocks: 264, threads: 1024, cooperative: true}"),
      HasSubstr("for room for 264 blocks at once on the SMs, which few had taken"));
  EXPECT_THAT(whyItWaited("kernel: {name: big, stream: many0, blocks: 192, threads: 1024, "
                          "duration: 300us}, kernel: {stream: many1, threads: 1024}"),
              HasSubstr("for room on the 96 SMs of its green context, which big had taken"));
}

TEST(Placement, AGreenContextKeepsItsKernelsInAndNoOthersOut) {
  const auto startBehind = [](std::string_view big, std::string_view small) {
    return hundredsOf(
        op(placedOnH200(
               fmt::format("kernel: {{stream: {}, blocks: 1056, threads: 1024, duration: 100us}}, "
                           "kernel: {{name: small, stream: {}, blocks: 32, threads: 1024}}",
                           big, small)),
           "small")
            .start);
  };
  EXPECT_EQ(startBehind("many0", "few"), 0);
  EXPECT_EQ(startBehind("many0", "s0"), 0);
  EXPECT_EQ(startBehind("many0", "many1"), 5);
  EXPECT_EQ(startBehind("s0", "few"), 4);
}

TEST(Placement, WhatCannotFitIsRefused) {
  EXPECT_THAT(
      errorOf([] { placedOnH200("kernel: {blocks: 265, threads: 1024, cooperative: true}"); }),
      HasSubstr("this GPU holds only 264 of them"));
  EXPECT_THAT(errorOf([] {
                placedOnH200("kernel: {stream: few, blocks: 33, threads: 1024, cooperative: true}");
              }),
              HasSubstr("its green context holds only 32"));
  EXPECT_THAT(errorOf([] {
                simulated("streams: {g: {count: 2, sms: 64}}\nsteps: []", loadProfile("h200"));
              }),
              HasSubstr("with 'g1' the green contexts need 128 SMs, but this GPU can give them "
                        "only 120 of its 132"));
}

std::string graphWithUrgentBranch(std::string_view fields) {
  return fmt::format(
      "graph: {{{}, steps: [kernel: {{stream: s0, blocks: 2640, threads: 1024, duration: 200us}}, "
      "kernel: {{name: pack, stream: urgent, threads: 32, duration: 50us}}, kernel: {{stream: "
      "urgent, blocks: 16, threads: 1024, duration: 1500us}}]}}",
      fields);
}

TEST(Placement, AGraphKeepsItsStreamsPrioritiesOnlyIfAskedTo) {
  EXPECT_EQ(hundredsOf(
                extentOf(placedOnH200(graphWithUrgentBranch("node_priorities: false"))).duration()),
            36);
  EXPECT_EQ(
      hundredsOf(extentOf(placedOnH200(graphWithUrgentBranch("node_priorities: true"))).duration()),
      22);
}

TEST(Placement, BothOutcomesAreGivenWhereTheOrderOfPlacingMatters) {
  const auto otherOutcome = [](std::string_view steps) {
    return sim::otherOutcomeOf(expand({"", withPlacingStreams(steps)}), loadProfile("h200"),
                               extentOf(placedOnH200(steps)).duration())
        .value_or("");
  };
  const auto released = [](std::string_view blocks) {
    return fmt::format(
        "kernel: {{duration: 100us, stream: s0}}, record: {{event: e, stream: s0}}, wait: {{event: "
        "e, stream: s1}}, "
        "kernel: {{stream: s0, blocks: {}, threads: 1024, duration: 1ms}}, kernel: {{name: slow, "
        "stream: s1, threads: 1024, duration: 4ms}}",
        blocks);
  };
  EXPECT_THAT(otherOutcome(released("792")),
              testing::ContainsRegex(R"(takes 7\.1. ms, but with 'slow' first it takes 4\.1. ms)"));
  EXPECT_EQ(otherOutcome(released("8")), "");
}

}  // namespace
}  // namespace streamscope::test
