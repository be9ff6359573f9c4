#include "core/6_experiment/replica/replica.h"

#include <cstdlib>
#include <filesystem>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "core/1_base/installation.h"
#include "core/3_trace/files/sstrace.h"
#include "core/4_ingest/open_trace.h"
#include "core/4_scenario/expand/expand.h"
#include "core/7_session/run/backend.h"
#include "tests/support/simulation.h"
#include "tests/support/support.h"
#include "tests/support/trace_builder.h"

namespace streamscope::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr Nanos kMilli = 1000 * kMicrosecond;

const std::string kPipeline = R"(
streams: {A: {non_blocking: true, priority: -1}, B: {}}
buffers: {h: {memory: pinned, size: 32MiB}, p: {memory: pageable, size: 8MiB},
          d: {memory: device, size: 32MiB, count: 2}}
steps:
  - copy: {from: h, to: d0, stream: A, label: up}
  - kernel: {name: first, stream: A, duration: 2ms}
  - record: {event: done, stream: A}
  - wait: {event: done, stream: B}
  - kernel: {name: second, stream: B, duration: 1ms}
  - sync: {stream: B}
  - host: {duration: 3ms}
  - copy: {from: p, to: {buffer: d1, size: 8MiB}, stream: B, label: staged}
  - kernel: {name: last, duration: 1ms}
  - sync: {}
)";

const std::string kTwoKernels = R"(
streams: {s: {count: 2}}
steps: [kernel: {stream: s0, duration: 1ms}, kernel: {stream: s1, duration: 1ms}]
)";

bool isNear(Nanos time, Nanos expected, Nanos tolerance) {
  return std::abs(time - expected) <= tolerance;
}

Nanos timeOf(const Op& op) {
  return op.end - op.start;
}

/// On the machine that the scenario itself describes.
Trace replayed(const std::string& scenario) {
  return simulated(scenario, profileOf(scenario));
}

void expectSameTimes(const Trace& replay, const Trace& original) {
  const Nanos total = extentOf(original).duration();
  EXPECT_PRED3(isNear, extentOf(replay).duration(), total, total / 20);
  ASSERT_EQ(replay.ops.size(), original.ops.size());
  for (const OpId id : original.ops.ids()) {
    EXPECT_PRED3(isNear, replay.ops[id].start, original.ops[id].start, total / 20) << id.value();
    EXPECT_PRED3(isNear, replay.ops[id].end, original.ops[id].end, total / 20) << id.value();
  }
}

TEST(Replica, KeepsStreamsSizesAndMemory) {
  const Trace replay = replayed(replicate(simulated(kPipeline)).text);
  const auto streamOf = [&](std::string_view label) {
    return replay.streams[op(replay, label).stream];
  };
  EXPECT_EQ(streamOf("first").kind, StreamKind::NonBlocking);
  EXPECT_EQ(streamOf("first").priority, -1);
  EXPECT_EQ(streamOf("second").kind, StreamKind::Blocking);
  EXPECT_EQ(streamOf("last").kind, StreamKind::Legacy);
  EXPECT_EQ(op(replay, "up").bytes, 32 << 20);
  EXPECT_EQ(op(replay, "up").from, Memory::Pinned);
  EXPECT_EQ(op(replay, "staged").bytes, 8 << 20);
  EXPECT_EQ(op(replay, "staged").from, Memory::Pageable);
}

TEST(Replica, ReplaysAsOnTheMachineThatWasTraced) {
  for (const double rate : {5.0, 50.0}) {
    SCOPED_TRACE(rate);
    const Trace original = simulated(kPipeline, {.uploadRate = rate});
    const std::string replica = replicate(original).text;
    EXPECT_NEAR(profileOf(replica).uploadRate, rate, rate / 20);
    expectSameTimes(replayed(replica), original);
  }
}

TEST(Replica, ARealRunReplaysWithinFivePercent) {
  const Trace original = everyStep();
  const Trace replay = replayed(replicate(original).text);
  const Nanos total = extentOf(original).duration();
  EXPECT_EQ(replay.ops.size(), original.ops.size());
  EXPECT_PRED3(isNear, extentOf(replay).duration(), total, total / 20);
}

TEST(Replica, ACopyOfManagedMemoryIsOnlyTimeInItsStream) {
  const Trace original = everyStep();
  const std::string replica = replicate(original).text;
  EXPECT_THAT(replica, HasSubstr("Stands for the time of a copy of managed memory"));
  const Trace replay = replayed(replica);
  for (const char* label : {"managed up", "on device", "fill"}) {
    EXPECT_PRED3(isNear, timeOf(op(replay, label)), timeOf(op(original, label)), 2 * kMicrosecond)
        << label;
  }
}

TEST(Replica, ManagedMemoryDoesNotSkewTheRateOfDeviceMemory) {
  const Trace original = simulated(R"(
buffers: {m: {memory: managed, size: 256MiB}, d: {memory: device, size: 256MiB, count: 2}}
steps:
  - copy: {from: m, to: d0}
  - copy: {from: d0, to: d1}
)",
                                   {.memoryRate = 500});
  const std::string replica = replicate(original).text;
  EXPECT_NEAR(profileOf(replica).memoryRate, 500, 25);
  expectSameTimes(replayed(replica), original);
}

TEST(Replica, APrefetchStillHoldsItsStream) {
  const Trace original = simulated(R"(
buffers: {m: {memory: managed, size: 64MiB}}
steps:
  - kernel: {name: before, duration: 1ms}
  - prefetch: {region: m}
  - kernel: {name: after, duration: 1ms}
)");
  const Trace replay = replayed(replicate(original).text);
  EXPECT_GT(timeOf(op(replay, "prefetch")), 3 * kMilli);
  EXPECT_PRED3(isNear, op(replay, "after").start, op(original, "after").start, 20 * kMicrosecond);
}

/// As a profiler gives it that shows the call for a callback, but not the callback.
TEST(Replica, ACallbackThatTheTraceOnlyImpliesHoldsItsStream) {
  TraceBuilder made;
  Trace& trace = made.trace;
  trace.processes.add({});
  const StreamId stream = made.stream("A");
  made.op(stream, "before", {0, kMilli});
  trace.calls.add({.thread = ThreadId(0), .name = trace.strings.intern("cudaLaunchHostFunc")});
  made.op(stream, "after", {3 * kMilli, 4 * kMilli});
  const Trace replay = replayed(replicate(trace).text);
  EXPECT_EQ(op(replay, "unseen callback").kind, OpKind::Callback);
  EXPECT_PRED3(isNear, op(replay, "after").start, 3 * kMilli, 30 * kMicrosecond);
}

TEST(Replica, ASyncForWorkFromBeforeTheTraceIsCountedOnce) {
  TraceBuilder made;
  Trace& trace = made.trace;
  const StreamId stream = made.stream("A");
  trace.calls.add({.end = 5 * kMilli,
                   .kind = CallKind::Sync,
                   .thread = ThreadId(0),
                   .name = trace.strings.intern("cudaStreamSynchronize"),
                   .stream = stream});
  trace.ops.add({2 * kMilli, 5 * kMilli, OpKind::Kernel, trace.strings.intern("early"), stream});
  const Trace replay = replayed(replicate(trace).text);
  EXPECT_PRED3(isNear, op(replay, "early").start, 2 * kMilli, 30 * kMicrosecond);
  EXPECT_PRED3(isNear, extentOf(replay).duration(), 5 * kMilli, 30 * kMicrosecond);
}

TEST(Replica, AProgramsCopiesAreNamedByDirectionAndSize) {
  Trace trace = simulated(R"(
buffers: {p: {memory: pageable, size: 8MiB}, d: {memory: device, size: 8MiB}}
steps: [copy: {from: p, to: d, label: upload (pageable)}]
)");
  trace.processes.add({});
  EXPECT_EQ(op(replayed(replicate(trace).text), "upload 8 MiB").from, Memory::Pageable);
}

TEST(Replica, ProcessesThatShareAGpuAreToldOf) {
  TraceBuilder made;
  Trace& trace = made.trace;
  trace.processes.add({.process = 0});
  trace.processes.add({.process = 1});
  made.op(made.stream("A", StreamKind::Legacy), "first", {0, kMilli});
  const StreamId other = trace.streams.add({.name = trace.strings.intern("B"),
                                            .device = DeviceId(0),
                                            .kind = StreamKind::Legacy,
                                            .process = 1});
  made.op(other, "second", {0, kMilli});
  const Replica replica = replicate(trace);
  EXPECT_THAT(replica.warnings, ElementsAre(HasSubstr("several processes took turns on one GPU")));
  EXPECT_THAT(replica.text, HasSubstr("several processes took turns on one GPU"));
  const Trace replay = replayed(replica.text);
  EXPECT_TRUE(overlap(op(replay, "first"), op(replay, "second")));
}

TEST(Replica, AMissOfOverFivePercentIsToldOf) {
  EXPECT_THAT(replicate(simulated(kTwoKernels)).warnings, IsEmpty());
  // No trace gives this figure of its machine.
  EXPECT_THAT(
      replicate(simulated(kTwoKernels, {.residentKernels = 1})).warnings,
      ElementsAre(AllOf(HasSubstr("in the simulator"), HasSubstr("% less than the trace"))));
}

TEST(Replica, ExportPrintsItsWarnings) {
  const Folder folder;
  saveTrace(simulated(kTwoKernels, {.residentKernels = 1}), folder / "in.sstrace");
  const Outcome outcome = runProgram(installation::commandLine(),
                                     {"export", folder / "in.sstrace", "-o", folder / "out.yaml"});
  EXPECT_EQ(outcome.code, 0);
  EXPECT_THAT(outcome.errors, HasSubstr("note: the replica takes"));
}

TEST(Replica, EveryLessonsRecordingReplaysWithinFivePercent) {
  std::size_t recordings = 0;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(installation::data() / "lessons/recordings")) {
    if (entry.path().extension() == ".sstrace") {
      SCOPED_TRACE(entry.path().native());
      const Trace original = openTrace(entry.path());
      const Replica replica = replicate(original);
      const Nanos total = extentOf(original).duration();
      EXPECT_PRED3(isNear, extentOf(replayed(replica.text)).duration(), total, total / 20);
      if (entry.path().native().ends_with("wait-for-a-value/one-queue.sstrace")) {
        // No record shows that a wait of another stream held up the queue.
        EXPECT_THAT(replica.warnings, testing::Contains(HasSubstr("no known cause")));
      } else {
        EXPECT_THAT(replica.warnings, IsEmpty());
      }
      ++recordings;
    }
  }
  EXPECT_GT(recordings, 0);
}

TEST(Replica, KeepsGreenContextsSoThatTheirKernelsStillQueue) {
  const Trace original = simulated(R"(
streams: {A: {sms: 16, green_context: g}, B: {sms: 16, green_context: g}, C: {sms: 32}}
steps:
  - kernel: {name: a, stream: A, blocks: 32, threads: 1024, duration: 1ms}
  - kernel: {name: b, stream: B, blocks: 32, threads: 1024, duration: 1ms}
  - kernel: {name: c, stream: C, blocks: 64, threads: 1024, duration: 1ms})");
  const Trace replay = replayed(replicate(original).text);
  expectSameTimes(replay, original);
  const auto streamOf = [&](std::string_view label) {
    return replay.streams[op(replay, label).stream];
  };
  EXPECT_EQ(streamOf("a").multiprocessors, 16);
  EXPECT_EQ(streamOf("a").context, streamOf("b").context);
  EXPECT_EQ(streamOf("c").multiprocessors, 32);
}

TEST(Replica, GreenContextsThatTheGpuCannotHoldBecomeOrdinary) {
  Trace original = simulated(kTwoKernels);
  for (const StreamId id : original.streams.ids()) {  // As if their SMs overlapped.
    original.streams.set<&Stream::context>(id, id.value() + 1);
    original.streams.set<&Stream::multiprocessors>(id, 60);
  }
  const Trace replay = replayed(replicate(original).text);
  expectSameTimes(replay, original);
  EXPECT_EQ(replay.streams[replay.ops[OpId(0)].stream].multiprocessors, 56);
  EXPECT_EQ(replay.streams[replay.ops[OpId(1)].stream].multiprocessors, 0);
}

TEST(Replica, BlocksThatArePlacedTogetherWaitForRoomByThemselves) {
  const Trace original = simulated(R"(
streams: {s: {count: 2}}
steps:
  - kernel: {name: clusters, stream: s0, blocks: 64, threads: 1024, cluster: 4, duration: 1ms}
  - kernel: {name: whole, stream: s1, blocks: 160, threads: 1024, cooperative: true, duration: 1ms})");
  const Trace replay = replayed(replicate(original).text);
  expectSameTimes(replay, original);
  EXPECT_EQ(op(replay, "clusters").placedTogether, 4);
  EXPECT_EQ(op(replay, "whole").placedTogether, op(replay, "whole").blocks);
}

TEST(Replica, DependentLaunchesOverlapAsTheyDid) {
  const std::string chain = R"([
  kernel: {name: a, duration: 1ms, trigger: 400us},
  kernel: {name: b, dependent: true, prologue: 300us, duration: 1ms, trigger: 700us},
  kernel: {name: c, dependent: true, prologue: 100us, duration: 1ms}])";
  for (const std::string& steps : {chain, "[graph: {steps: " + chain + "}]"}) {
    const Trace original = simulated("steps: " + steps);
    const Trace replay = replayed(replicate(original).text);
    expectSameTimes(replay, original);
    EXPECT_LT(op(replay, "b").start, op(replay, "a").end - kMilli / 2);
  }
}

TEST(Replica, TheHostFollowsWhatAnEditGainsBeforeASync) {
  const std::string replica = replicate(simulated(kPipeline)).text;
  const Trace before = replayed(replica);
  Profile faster = profileOf(replica);
  faster.uploadRate *= 4;
  const Trace after = simulated(replica, faster);
  const Nanos gain = op(before, "up").end - op(after, "up").end;
  EXPECT_GT(gain, kMilli / 2);
  EXPECT_PRED3(isNear, op(before, "staged").start - op(after, "staged").start, gain,
               20 * kMicrosecond);
}

TEST(Replica, AWaitKeepsItsOwnRecordOfAnEvent) {
  TraceBuilder made;
  const StreamId a = made.stream("A");
  const StreamId b = made.stream("B");
  made.op(a, "early", {0, kMilli});
  const MarkId first = made.record(a);
  made.op(a, "late", {kMilli, 4 * kMilli});
  made.record(a);
  made.wait(b, first);
  made.op(b, "waiter", {kMilli, 2 * kMilli});
  const Trace replay = replayed(replicate(made.trace).text);
  EXPECT_GE(op(replay, "waiter").start, op(replay, "early").end);
  EXPECT_TRUE(overlap(op(replay, "waiter"), op(replay, "late")));
}

TEST(Replica, NamesThatAScenarioCannotHoldAreMended) {
  TraceBuilder made;
  made.op(made.stream("default"), "cost$1", {0, kMilli});
  made.op(made.stream("7 up"), "take#2", {0, kMilli});
  made.op(made.stream("7-up"), "plain", {0, kMilli});
  const Trace replay = replayed(replicate(made.trace).text);
  EXPECT_TRUE(overlap(op(replay, "cost_1"), op(replay, "plain")));
  EXPECT_TRUE(overlap(op(replay, "take_2"), op(replay, "plain")));
}

TEST(Replica, ARangeTakesOnlyTheWorkThatTouchesIt) {
  const Trace original = simulated(R"(
steps:
  - kernel: {name: before, duration: 1ms}
  - kernel: {name: within, duration: 2ms}
  - kernel: {name: after, duration: 1ms}
)");
  const Trace replay = replayed(replicate(original, TimeRange{2 * kMilli, 5 * kMilli / 2}).text);
  EXPECT_EQ(replay.ops.size(), 1);
  EXPECT_PRED3(isNear, op(replay, "within").end - op(replay, "within").start, 2 * kMilli,
               5 * kMicrosecond);
  EXPECT_THAT(errorOf([&] {
                replicate(original, TimeRange{kSecond, 2 * kSecond});
              }),
              HasSubstr("there is no kernel, copy or memset"));
}

TEST(Replica, OfARangeBeginsThereThoughTheHostWasFarAhead) {
  const Trace original =
      simulated("steps: [repeat: {times: 100, steps: [kernel: {duration: 1ms}]}]");
  const Trace replay = replayed(replicate(original, TimeRange{60 * kMilli, 80 * kMilli}).text);
  EXPECT_EQ(replay.ops.size(), 21);
  EXPECT_PRED3(isNear, extentOf(replay).duration(), 21 * kMilli, kMilli / 5);
}

TEST(Replica, TooMuchIsRefusedWithARangeToTry) {
  TraceBuilder made;
  const StreamId stream = made.stream("A");
  for (Nanos at = 0; made.trace.ops.size() <= kMostReplicated; at += kMilli) {
    made.op(stream, "work", {at, at + kMilli});
  }
  EXPECT_THAT(
      errorOf([&] { replicate(made.trace); }),
      AllOf(HasSubstr("20001 operations and events are too many"), HasSubstr("choose a range")));
}

/// The end of a second host step, which follows a sync of 3 ms.
Nanos endAfterASync(std::string_view fields) {
  const Trace trace = simulated(fmt::format(R"(
steps:
  - host: {{duration: 1ms}}
  - kernel: {{duration: 3ms}}
  - sync: {{}}
  - host: {{label: second, {}}}
)",
                                            fields));
  return call(trace, "second").end;
}

TEST(PacedHost, TakesInTheCallsSinceTheLastHostStep) {
  constexpr Nanos kCalls = 50 * kMicrosecond;
  EXPECT_PRED3(isNear, endAfterASync("duration: 5ms"), 9 * kMilli, kCalls);
  EXPECT_PRED3(isNear, endAfterASync("duration: 5ms, paced: true"), 6 * kMilli, 2 * kMicrosecond);
  EXPECT_PRED3(isNear, endAfterASync("duration: 1ms, paced: true"), 4 * kMilli, kCalls);
}

TEST(PacedHost, NeedsADuration) {
  EXPECT_THAT(errorOf([] { simulated("steps: [host: {paced: true}]"); }),
              HasSubstr("only a step with a 'duration' can be paced"));
}

TEST(Machine, ReplacesItsFiguresUnlessAProfileIsAskedFor) {
  const std::string steps = "steps: [kernel: {duration: 1ms}]\n";
  const std::string scenario = steps + "machine: {name: mine, upload_gb_per_s: 3}";
  Profile expected = profileOf(steps);
  EXPECT_EQ(profileOf(scenario, {.profile = "h200"}), expected);
  expected.name = "mine";
  expected.uploadRate = 3;
  EXPECT_EQ(profileOf(scenario), expected);
  EXPECT_THAT(profileOf(steps + "machine: {copy_engines: 1}").name, HasSubstr("(adjusted)"));
}

TEST(Machine, TheCommandLineSaysWhenAProfileReplacesIt) {
  const Folder folder;
  const std::string plain = folder.with("plain.yaml", kTwoKernels);
  const std::string own = folder.with("own.yaml", kTwoKernels + "machine: {copy_engines: 1}");
  const auto errorsOf = [](const std::vector<std::string>& arguments) {
    return runProgram(installation::commandLine(), arguments).errors;
  };
  const auto tells = HasSubstr("note: --profile replaces the scenario's 'machine'");
  const std::string trace = folder / "own.sstrace";
  EXPECT_THAT(errorsOf({"run", own, "--backend", "sim", "--profile", "h200", "-o", trace}), tells);
  EXPECT_THAT(errorsOf({"check", own, "--profile", "h200"}), tells);
  EXPECT_THAT(errorsOf({"explain", trace, "--profile", "h200"}), tells);
  EXPECT_EQ(errorsOf({"run", own, "--backend", "sim"}), "");
  EXPECT_EQ(errorsOf({"run", plain, "--backend", "sim", "--profile", "h200"}), "");
}

TEST(Machine, AWrongFigureIsNamed) {
  for (const std::string figure : {"warp_drive", "upload_gb_per_s"}) {
    EXPECT_THAT(errorOf([&] {
                  profileOf("steps: [kernel: {duration: 1ms}]\nmachine: {" + figure + ": -1}");
                }),
                AllOf(HasSubstr("machine: "), HasSubstr(figure)));
  }
}

}  // namespace
}  // namespace streamscope::test
