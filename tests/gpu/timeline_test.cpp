#include <iostream>

#include <fmt/core.h>

#include "core/3_trace/order/tolerances.h"
#include "core/4_analysis/figures/summary.h"
#include "tests/gpu/gpu_test.h"

namespace streamscope::test {
namespace {

/// Between the clocks of the host and of the GPU's engines.

Nanos overlapOf(const Op& a, const Op& b) {
  return std::max<Nanos>(std::min(a.end, b.end) - std::max(a.start, b.start), 0);
}

TEST_F(Gpu, APinnedCopyOverlapsAKernelOfAnotherStreamOnly) {
  const auto run = [](const char* copyStream) {
    return measured(fmt::format(R"(
streams: {{A: {{}}, B: {{}}}}
buffers: {{h: {{memory: pinned, size: 32MiB}}, d: {{memory: device, size: 32MiB}}}}
steps: [kernel: {{stream: A, duration: 20ms}}, copy: {{from: h, to: d, stream: {}}}])",
                                copyStream));
  };
  const Trace apart = run("B");
  const Op copy = op(apart, "copy");
  EXPECT_EQ(overlapOf(copy, op(apart, "kernel")), copy.end - copy.start);
  EXPECT_EQ(copy.bytes, 32 << 20);
  EXPECT_EQ(copy.direction, CopyDirection::HostToDevice);
  EXPECT_EQ(copy.channelKind, ChannelKind::Copy);
  EXPECT_LE(summarise(run("A")).overlap, kClockSkew);
}

TEST_F(Gpu, AnEventOrdersTwoStreams) {
  const auto run = [](bool waits) {
    return measured(fmt::format(R"(
streams: {{A: {{}}, B: {{}}}}
steps:
  - kernel: {{name: produce, stream: A, duration: 2ms}}
  - record: {{event: ready, stream: A}}
  - wait: {{event: ready, stream: B, when: {}}}
  - kernel: {{name: consume, stream: B, duration: 2ms}})",
                                waits));
  };
  const Trace ordered = run(true);
  EXPECT_GE(op(ordered, "consume").start, op(ordered, "produce").end);
  ASSERT_EQ(ordered.marks.size(), 2);
  EXPECT_EQ(ordered.marks[MarkId(1)].record, MarkId(0));
  EXPECT_EQ(ordered.streamName(ordered.marks[MarkId(1)].stream), "B");
  const Trace free = run(false);
  EXPECT_GT(overlapOf(op(free, "produce"), op(free, "consume")), kMillisecond);
}

TEST_F(Gpu, ACallbackHoldsItsOwnStreamAndNoOther) {
  for (const char* api : {"host_func", "add_callback"}) {
    const Trace trace = measured(fmt::format(R"(
streams: {{A: {{}}, B: {{}}}}
steps:
  - kernel: {{name: before, stream: A, duration: 500us}}
  - callback: {{stream: A, duration: 5ms, api: {}}}
  - kernel: {{name: after, stream: A, duration: 500us}}
  - kernel: {{name: other, stream: B, duration: 500us}})",
                                             api));
    const Op callback = op(trace, "callback");
    EXPECT_GE(callback.end - callback.start, 5 * kMillisecond - kClockSkew);
    EXPECT_GE(callback.start, op(trace, "before").end - kClockSkew);
    EXPECT_GE(op(trace, "after").start, callback.end - kClockSkew);
    EXPECT_LT(op(trace, "other").end, callback.end);
  }
}

TEST_F(Gpu, AKernelTakesItsSetDurationWithin2PercentOr3Microseconds) {
  for (const Nanos wanted : {5'000, 50'000, 150'000, 1'000'000, 20'000'000}) {
    const Trace trace = measured(fmt::format(R"(
steps:
  - repeat: {{times: 5, steps: [kernel: {{duration: {0}ns}}, kernel: {{duration: {0}ns, blocks: 16}}]}})",
                                             wanted));
    ASSERT_EQ(trace.ops.size(), 10);
    Nanos worst = 0;
    for (const Op& kernel : opsLabelled(trace, "kernel")) {
      worst = std::max(worst, std::abs(kernel.end - kernel.start - wanted));
    }
    std::cout << "a kernel of " << formatDuration(wanted) << " is off by at most "
              << formatDuration(worst) << "\n";
    EXPECT_LE(worst, std::max(wanted / 50, 3 * kMicrosecond));
  }
}

TEST_F(Gpu, BlocksHoldTheirPlacesSoALargeGridRunsInWaves) {
  const Device gpu = measured("steps: []", 1).devices[DeviceId(0)];
  const Trace trace =
      measured(fmt::format(R"(
steps:
  - kernel: {{name: waves, duration: 1ms, blocks: {0}, threads: 512}}
  - kernel: {{name: total, total_duration: 1ms, blocks: {0}, threads: 512}})",
                           3 * gpu.multiprocessors * (gpu.threadsPerMultiprocessor / 512)));
  const auto milliseconds = [&](const char* name) {
    return static_cast<double>(op(trace, name).end - op(trace, name).start) / kMillisecond;
  };
  EXPECT_NEAR(milliseconds("waves"), 3, 0.06);
  EXPECT_NEAR(milliseconds("total"), 1, 0.02);
}

// This is about the truth of the picture, not about speed: the tracer must not change what it
// shows.
TEST_F(Gpu, TracingChangesTheWallTimeOf50CallsIn10MillisecondsByUnder2Percent) {
  const char* const serial = "steps: [repeat: {times: 49, steps: [kernel: {duration: 203us}]}]";
  const char* const mixed = R"(
streams: {A: {}, B: {}}
buffers: {h: {memory: pinned, size: 8MiB}, d: {memory: device, size: 8MiB}}
steps:
  - repeat:
      times: 7
      steps:
        - copy: {from: h, to: d, stream: A}
        - record: {event: up, stream: A}
        - wait: {event: up, stream: B}
        - kernel: {stream: B, duration: 1080us}
        - memset: {to: d, stream: B}
        - copy: {from: d, to: h, stream: B}
        - sync: {stream: B})";
  for (const char* scenario : {serial, mixed}) {
    std::vector<Nanos> plain;
    std::vector<Nanos> traced;
    for (int round = 0; round < 6; ++round) {  // In turns, so that drift falls on both alike.
      const bool tracing = round % 2 == 1;
      const RunOutcome outcome = runOnGpu({{"test", scenario}, 21, kDefaultTimeout, tracing});
      ASSERT_TRUE(outcome.trace);
      ASSERT_EQ(outcome.trace->calls.size(), tracing ? 50 : 0);
      std::ranges::copy(outcome.trace->info.runWallTimes,
                        std::back_inserter(tracing ? traced : plain));
    }
    const auto without = static_cast<double>(spreadOf(plain).median);
    const double change = 100 * (static_cast<double>(spreadOf(traced).median) / without - 1);
    std::cout << fmt::format("{}: {:.3f} ms untraced, {:+.2f}% traced\n",
                             scenario == serial ? "serial" : "mixed", without / kMillisecond,
                             change);
    EXPECT_LT(std::abs(change), 2);
  }
}

TEST_F(Gpu, EveryOperationOfALongRunIsTiedToItsStep) {
  const Trace trace = measured(R"(
streams: {s: {count: 4}}
buffers: {d: {memory: device, size: 4KiB}}
steps:
  - repeat: {times: 25000, as: i, steps: [kernel: {name: k$i, stream: s$(i % 4)}, memset: {to: d, stream: s0}]})",
                               1);
  EXPECT_THAT(textsOf(trace.info.warnings), testing::IsEmpty());
  ASSERT_EQ(trace.ops.size(), 50'000);
  for (const OpId id : trace.ops.ids()) {
    const Op each = trace.ops[id];
    const bool kernel = id.value() % 2 == 0;
    ASSERT_EQ(each.kind, kernel ? OpKind::Kernel : OpKind::Memset);
    ASSERT_EQ(trace.stepOf(each.call), StepId(kernel ? 1 : 2));
    ASSERT_EQ(trace.streamName(each.stream), fmt::format("s{}", kernel ? id.value() / 2 % 4 : 0));
  }
}

TEST_F(Gpu, AFullLaunchQueueLeavesAnOverheadRecord) {
  const Trace trace =
      measured("steps: [kernel: {duration: 100ms}, repeat: {times: 3000, steps: [kernel: {}]}]", 1);
  EXPECT_THAT(dump(trace), testing::HasSubstr("kind=launch_queue_full"));
}

TEST_F(Gpu, SettingsReachCuda) {
  const auto overlaps = [](const std::string& settings) {
    return summarise(measured("settings: {" + settings + R"(}
streams: {A: {}}
steps: [kernel: {duration: 2ms}, kernel: {stream: A, duration: 2ms}])"))
               .overlap > kMillisecond;
  };
  EXPECT_FALSE(overlaps("default_stream: legacy"));
  EXPECT_TRUE(overlaps("default_stream: per_thread"));
  EXPECT_FALSE(overlaps("default_stream: per_thread, launch_blocking: true"));

  const Trace one = measured(R"(
settings: {connections: 1}
streams: {A: {}, B: {}}
steps: [kernel: {name: a, stream: A}, kernel: {name: b, stream: B}])");
  EXPECT_EQ(op(one, "a").channel, op(one, "b").channel);
}

TEST_F(Gpu, TheTraceIsTheMedianRun) {
  const Trace trace = measured("steps: [kernel: {duration: 1ms}]", 7);
  ASSERT_EQ(trace.info.runWallTimes.size(), 7);
  EXPECT_EQ(summarise(trace).wall, spreadOf(trace.info.runWallTimes).median);
}

}  // namespace
}  // namespace streamscope::test
