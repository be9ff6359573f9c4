#include <gmock/gmock.h>

#include "core/4_analysis/figures/summary.h"
#include "core/4_scenario/expand/expand.h"
#include "core/4_scenario/profile/profile_file.h"
#include "tests/support/simulation.h"
#include "tests/support/support.h"

// The times are those that an H200 gave.
namespace streamscope::test {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::string_view kPrimary =
    "kernel: {name: primary, stream: A, duration: 200us, trigger: 50us, writes: [d]}";

std::string afterPrimary(std::string_view steps, bool inGraph = false) {
  return fmt::format(
      "streams: {{A: {{}}, B: {{}}}}\nbuffers: {{d: {{memory: device, size: 1KiB}}, e: {{memory: "
      "device, size: 1KiB}}}}\nsteps: [{}{}, {}{}]",
      inGraph ? "graph: {stream: A, steps: [" : "", kPrimary, steps, inGraph ? "]}" : "");
}

/// In microseconds, from the start of the primary.
double startAfterPrimary(const Trace& trace, std::string_view label) {
  return static_cast<double>(op(trace, label).start - op(trace, "primary").start) / kMicrosecond;
}

TEST(DependentLaunch, StartsAtTheTriggerAndWorksFromTheEndOfItsPrimary) {
  for (const bool inGraph : {false, true}) {
    const Trace trace =
        simulated(afterPrimary("kernel: {name: next, stream: A, dependent: true, prologue: 30us, "
                               "duration: 50us}, kernel: {name: last, stream: A}",
                               inGraph));
    EXPECT_NEAR(startAfterPrimary(trace, "next"), 51, 2);
    EXPECT_NEAR(startAfterPrimary(trace, "last"), 252.5, 2);
    EXPECT_EQ(summarise(trace).overlap, 0);
  }
}

TEST(DependentLaunch, OnlyARecordWithoutTimingCanStandBetweenTheTwo) {
  for (const auto& [between, start] :
       {std::pair("record: {event: e, stream: A, timing: false}", 51),
        {"record: {event: e, stream: A}", 203},
        {"memset: {to: e, stream: A}", 203},
        {"wait: {event: e, stream: A}", 203}}) {
    const Trace trace = simulated(afterPrimary(
        fmt::format("{}, kernel: {{name: next, stream: A, dependent: true}}", between)));
    EXPECT_NEAR(startAfterPrimary(trace, "next"), start, 4) << between;
  }
}

TEST(DependentLaunch, TheTriggerComesWithTheLastWave) {
  const Trace trace = simulated(R"(steps:
  - kernel: {name: primary, blocks: 600, threads: 1024, duration: 100us, trigger: 10us}
  - kernel: {name: next, dependent: true, blocks: 264, threads: 1024, prologue: 30us, duration: 50us})",
                                loadProfile("h200"));
  EXPECT_NEAR(startAfterPrimary(trace, "next"), 212, 4);
}

TEST(DependentLaunch, WhatFollowsOneThatSkipsItsWaitStillFollowsThePrimary) {
  for (const bool inGraph : {false, true}) {
    const std::string scenario = afterPrimary(
        "kernel: {name: next, stream: A, dependent: true, grid_wait: false, duration: 20us, "
        "writes: [e]}, "
        "kernel: {name: last, stream: A, reads: [d, e], duration: 1us}",
        inGraph);
    EXPECT_NEAR(startAfterPrimary(simulated(scenario), "last"), 202, 2);
    EXPECT_THAT(problemsOf(scenario), IsEmpty());
  }
}

TEST(DependentLaunch, RacesWithItsPrimaryOnlyWithoutItsWait) {
  for (const bool inGraph : {false, true}) {
    const auto problems = [&](std::string_view steps) {
      return problemsOf(afterPrimary(steps, inGraph));
    };
    EXPECT_THAT(problems("kernel: {stream: A, dependent: true, reads: [d]}"), IsEmpty());
    EXPECT_THAT(problems("kernel: {stream: A, grid_wait: false, reads: [d]}"), IsEmpty());
    const auto isItsRace =
        ElementsAre(Field(&Problem::fix, HasSubstr("cudaGridDependencySynchronize")));
    const std::string skipper =
        "kernel: {stream: A, dependent: true, grid_wait: false, reads: [d]}";
    EXPECT_THAT(problems(skipper), isItsRace);
    EXPECT_THAT(problems("record: {event: e, stream: A}, " + skipper), isItsRace);
    EXPECT_THAT(problems("kernel: {stream: A, dependent: true, grid_wait: false}, " + skipper),
                isItsRace);
    // Their triggers come after the end of the first primary.
    EXPECT_THAT(problems("kernel: {stream: A, dependent: true}, " + skipper), IsEmpty());
    EXPECT_THAT(problems("memset: {to: e, stream: A}, " + skipper), IsEmpty());
  }
}

TEST(DependentLaunch, OneThatSkipsItsWaitStillWaitsForEvents) {
  EXPECT_THAT(
      problemsOf(afterPrimary(
          "record: {event: e, stream: A}, kernel: {stream: B}, wait: {event: e, stream: B}, "
          "kernel: {stream: B, dependent: true, grid_wait: false, reads: [d]}")),
      IsEmpty());
}

TEST(DependentLaunch, AnOlderGpuRefusesIt) {
  EXPECT_THAT(errorOf([] {
                simulated("steps: [kernel: {name: k, dependent: true}]", loadProfile("a100"));
              }),
              HasSubstr("'k' is a dependent launch, which needs compute capability 9.0, as on an "
                        "H100; this GPU has 8.0"));
}

}  // namespace
}  // namespace streamscope::test
