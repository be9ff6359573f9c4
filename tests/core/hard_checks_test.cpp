// Scenarios in which a simpler check gives the wrong answer, or takes too long over it.

#include <random>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "core/4_scenario/check/check.h"
#include "core/4_scenario/check/overlap.h"
#include "core/4_scenario/check/tile_index.h"
#include "core/7_session/run/backend.h"
#include "tests/support/causes.h"
#include "tests/support/simulation.h"
#include "tests/support/support.h"

namespace streamscope::test {
namespace {

using program::Region;
using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;

/// Both grids must be resident. The workers need an SM each, and fit only beside few schedulers.
RunResult runGrids(bool workersFirst, int schedulers, std::string_view order) {
  const std::string workers =
      "  - kernel: {name: workers, stream: w, blocks: 112, threads: 256, shared_memory: 213KiB, "
      "duration: 10us, rounds: 2, awaits: tick, signals: ran}\n";
  const std::string others = fmt::format(
      "  - kernel: {{name: schedulers, stream: s, blocks: {}, threads: 32, shared_memory: 20KiB, "
      "duration: 10us, awaits: ran}}\n",
      schedulers);
  RunRequest request;
  request.scenario.text =
      fmt::format(R"(version: 1
streams: {{p: {{non_blocking: true}}, w: {{non_blocking: true}}, s: {{non_blocking: true}}}}
steps:
  - kernel: {{name: prepare, stream: p, duration: 100us}}
  - record: {{event: go, stream: p, timing: false}}
  - wait: {{event: go, stream: w}}
  - wait: {{event: go, stream: s}}
{}{}{}  - signal: {{flag: tick}}
  - await: {{flag: ran}}
  - signal: {{flag: tick}}
)",
                  order, workersFirst ? workers : others, workersFirst ? others : workers);
  return runScenario(request, RunTarget{Backend::Sim, "h200"});
}

TEST(HardChecks, KernelsThatAreReleasedTogetherArePlacedInEitherOrder) {
  for (const bool workersFirst : {false, true}) {
    const std::vector<Problem> problems = runGrids(workersFirst, 80, "").problems;
    ASSERT_EQ(problems.size(), 1);
    EXPECT_EQ(problems[0].kind, ProblemKind::Deadlock);
    EXPECT_THAT(runGrids(workersFirst, 20, "").problems, IsEmpty());
  }
  EXPECT_THAT(runGrids(true, 80, "").problems.at(0).message,
              HasSubstr("if 'schedulers' (line 9) is placed before"));
  EXPECT_THAT(runGrids(true, 80, "  - kernel: {stream: s, duration: 50us, threads: 32}\n").problems,
              IsEmpty());
}

TEST(HardChecks, TheTimelineShowsTheOrderThatDeadlocks) {
  for (const bool workersFirst : {false, true}) {
    EXPECT_THAT(lossesOf(runGrids(workersFirst, 80, "").outcome.trace.value()),
                testing::ElementsAre(HasSubstr("ends in a deadlock")));
    EXPECT_TRUE(runGrids(workersFirst, 20, "").outcome.trace.value().info.isComplete());
  }
}

TEST(HardChecks, ASyncThatHangsOnAColdKernelIsFixedByWarmingIt) {
  const auto withSyncOf = [](const char* what) {
    return problemsOf(
               fmt::format(R"(streams: {{A: {{non_blocking: true}}, B: {{non_blocking: true}}}}
steps:
  - kernel: {{name: server, stream: A, duration: 1ms, awaits: stop}}
  - kernel: {{name: helper, stream: B, duration: 1ms, cold: true}}
  - sync: {{{}, label: sync}}
  - signal: {{flag: stop, label: stop}})",
                           what))
        .at(0);
  };
  EXPECT_THAT(withSyncOf("stream: B").message,
              AllOf(HasSubstr("for 'helper'"), HasSubstr("is cold")));
  EXPECT_THAT(withSyncOf("stream: B").fix, HasSubstr("Remove 'cold' from 'helper'"));
  EXPECT_EQ(withSyncOf("device: all").fix, "Issue 'stop' before 'sync'.");
}

TEST(HardChecks, APlainFreeWaitsForTheGpuUnlessTheMemoryIsStreamOrdered) {
  const auto allocatedBy = [](const char* alloc, const char* longKernel) {
    return fmt::format(R"(streams: {{A: {{non_blocking: true}}, B: {{non_blocking: true}}}}
buffers: {{d: {{memory: device, size: 1MiB}}}}
steps:
  - alloc: {{{}}}
  - sync: {{stream: A}}
  - kernel: {{stream: B, duration: 10ms{}}}
  - free: {{buffer: d}}
  - signal: {{flag: go}}
  - kernel: {{stream: A, duration: 10ms}})",
                       alloc, longKernel);
  };
  const Trace ofPool = simulated(allocatedBy("buffer: d, stream: A", ""));
  EXPECT_LT(extentOf(ofPool).duration(), 11 * kMillisecond);
  EXPECT_THAT(findingsIn(ofPool), IsEmpty());
  EXPECT_GT(extentOf(simulated(allocatedBy("buffer: d", ""))).duration(), 20 * kMillisecond);
  EXPECT_THAT(problemsOf(allocatedBy("buffer: d, stream: A", ", awaits: go")), IsEmpty());
  EXPECT_EQ(problemsOf(allocatedBy("buffer: d", ", awaits: go")).size(), 1);
}

TEST(TileIndex, LooksAtFewOfAnImagesStrips) {
  constexpr Bytes kStrips = 4000;
  const auto strip = [](Bytes i) {
    return Region{.offset = i * 256, .width = 256, .rows = 1024, .pitch = kStrips * 256};
  };
  check::TileIndex<int> index;
  Bytes looks = 0;
  for (Bytes i = 0; i < kStrips; ++i) {
    ASSERT_EQ(index.find(strip(i), [&](int /*value*/) { return ++looks == 0; }), nullptr);
    index.set(strip(i), 0);
  }
  EXPECT_LT(looks, 20 * kStrips);
}

TEST(TileIndex, FindsEveryTileThatSharesAByte) {
  std::mt19937 dice(1);
  const auto any = [&] {
    const Bytes pitch = std::array<Bytes, 3>{64, 128, 100}.at(dice() % 3);
    return Region{
        .offset = dice() % 2000, .width = 1 + dice() % 9, .rows = 1 + dice() % 40, .pitch = pitch};
  };
  check::TileIndex<Region> index;
  std::vector<Region> tiles(150);
  for (Region& tile : tiles) {
    tile = any();
    index.set(tile, tile);
  }
  for (int i = 0; i < 60; ++i) {
    const Region asked = any();
    for (const Region& tile : tiles) {
      if (check::shareAByte(tile, asked)) {
        ASSERT_NE(index.find(asked, [&](const Region& each) { return each == tile; }), nullptr);
      }
    }
  }
}

}  // namespace
}  // namespace streamscope::test
