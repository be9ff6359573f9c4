// What the later steps and settings really do, and that the checker's rules hold on the hardware.

#include <fmt/core.h>

#include "core/3_trace/order/tolerances.h"
#include "core/4_analysis/figures/timers.h"
#include "core/4_scenario/expand/expand.h"
#include "core/7_session/run/backend.h"
#include "tests/gpu/gpu_test.h"
#include "tests/support/simulation.h"

namespace streamscope::test {
namespace {

using testing::HasSubstr;

const std::string kStreams = "streams: {A: {non_blocking: true}, B: {non_blocking: true}}\n";

std::vector<std::string> shapeOf(const Trace& trace) {
  std::vector<std::string> rows;
  for (const OpId id : trace.ops.ids()) {
    const Op op = trace.ops[id];
    rows.push_back(fmt::format("{} {} {} {} {} {} {}", trace.strings[op.label],
                               trace.streamName(op.stream), op.graphNode, op.bytes,
                               nameOf(op.direction), op.blocks, op.sharedMemory));
  }
  for (const CallId id : trace.calls.ids()) {
    const Call call = trace.calls[id];
    rows.push_back(fmt::format("{} {} {} {}", call.position.value(), trace.strings[call.name],
                               nameOf(call.kind), trace.strings[trace.threads[call.thread].name]));
  }
  std::ranges::sort(rows);
  return rows;
}

TEST_F(Gpu, TheWholeLanguageGivesTheCallsAndOperationsThatTheSimulatorDoes) {
  const std::string scenario = contentsOf(dataFile("whole-language.yaml"));
  const Trace trace = measured(scenario);
  EXPECT_THAT(shapeOf(trace), testing::ContainerEq(shapeOf(simulated(scenario))));
  EXPECT_EQ(breachOfOrder(expand({"", scenario}), trace, kClockSkew), "");
  EXPECT_TRUE(overlap(op(trace, "left"), op(trace, "right")));
  const TimerTotal timer = timerTotals(trace).at(0);
  EXPECT_GE(timer.elapsed + kClockSkew, op(trace, "down").end - op(trace, "up").start);
  EXPECT_EQ(timer.items, 2);
}

TEST_F(Gpu, AColdKernelIsColdInEveryRun) {
  const std::string scenario = kStreams +
                               "steps: [kernel: {name: long, stream: A, duration: 5ms}, "
                               "repeat: {times: 20, as: i, steps: [kernel: {name: k$i, stream: B, "
                               "cold: true}]}, kernel: {stream: B, duration: 5ms}]";
  const Trace trace = *runScenario({{"test", scenario}, 3}, {Backend::Gpu}).outcome.trace;
  EXPECT_THAT(trace.info.runWallTimes,
              testing::AllOf(testing::SizeIs(3), testing::Each(testing::Gt(10 * kMillisecond))));
  EXPECT_FALSE(overlap(op(trace, "long"), op(trace, "k0")));
}

TEST_F(Gpu, AForcedDeadlockEndsAtTheTimeOutWithItsTimeline) {
  const RunRequest request{
      {"test", kStreams + "steps: [kernel: {name: waiter, stream: A, awaits: go}, "
                          "kernel: {name: partner, stream: B, signals: go, cold: true}]"},
      1,
      200 * kMillisecond};
  EXPECT_EQ(runScenario(request, {Backend::Gpu}).outcome.failure->fault(), Fault::Deadlock);
  const RunOutcome forced = runScenario(request, {.backend = Backend::Gpu, .force = true}).outcome;
  ASSERT_TRUE(forced.failure && forced.trace);
  EXPECT_EQ(forced.failure->fault(), Fault::TimedOut);
  EXPECT_GT(op(*forced.trace, "waiter").end, 190 * kMillisecond);
}

TEST_F(Gpu, TheDeadlocksThatTheSimulatorFindsAreReal) {
  for (const char* steps : {"kernel: {stream: A, blocks: 9999, threads: 1024, awaits: go}, signal: "
                            "{flag: go, stream: B}",
                            "kernel: {stream: A, awaits: go}, repeat: {times: 2000, steps: "
                            "[kernel: {stream: A}]}, signal: {flag: go}"}) {
    const RunResult result =
        runScenario({{"test", kStreams + "steps: [" + steps + "]"}, 1, 200 * kMillisecond},
                    {.backend = Backend::Gpu, .force = true});
    EXPECT_EQ(result.problems.size(), 1);
    ASSERT_TRUE(result.outcome.failure) << steps;
    EXPECT_EQ(result.outcome.failure->fault(), Fault::TimedOut);
  }
}

TEST_F(Gpu, APlainFreeWaitsForTheDeviceInEveryRun) {
  const Trace trace = measured(kStreams +
                               "buffers: {d: {memory: device, size: 1MiB}}\n"
                               "steps: [kernel: {stream: A, duration: 5ms}, free: {buffer: d}]");
  EXPECT_GE(call(trace, "cudaFree").end + kClockSkew, op(trace, "kernel").end);
}

TEST_F(Gpu, AUseAfterFreeIsStoppedBeforeItCrashes) {
  EXPECT_THAT(errorOf([] {
                measured(
                    "buffers: {d: {memory: device, size: 1MiB}}\nsteps: [free: {buffer: d}, "
                    "memset: {to: d}]");
              }),
              HasSubstr("uses 'd', which is not allocated"));
}

TEST_F(Gpu, ACopyOnTheHostStartsAtItsTurn) {
  const Trace trace = measured(
      "buffers: {h: {memory: pinned, size: 1MiB, count: 2}}\n"
      "steps: [kernel: {duration: 1ms}, copy: {from: h0, to: h1}]");
  EXPECT_FALSE(overlap(op(trace, "kernel"), op(trace, "copy")));
}

TEST_F(Gpu, MoreGpusThanThereAreIsSaid) {
  const RunOutcome outcome = runOnGpu({{"test", "streams: {A: {device: 15}}\nsteps: []"}});
  ASSERT_TRUE(outcome.failure);
  EXPECT_EQ(outcome.failure->fault(), Fault::UnsuitedGpu);
  EXPECT_THAT(outcome.failure->what(), HasSubstr("needs 16 GPUs"));
}

}  // namespace
}  // namespace streamscope::test
