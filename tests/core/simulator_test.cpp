// Each mechanism, beside a near miss in which it does not come into play.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "core/3_trace/validate.h"
#include "core/4_analysis/figures/timers.h"
#include "core/4_scenario/expand/expand.h"
#include "core/4_scenario/sim/simulate.h"
#include "tests/support/simulation.h"
#include "tests/support/support.h"

namespace streamscope::test {
namespace {

using testing::HasSubstr;

/// The profile has 100 SMs of 2048 threads, and a link of 25 GB/s.
Trace run(const std::string& steps, const std::string& settings = "", const Profile& profile = {}) {
  return simulated(fmt::format(R"(settings: {{{}}}
streams: {{A: {{}}, B: {{}}, C: {{}}, s: {{count: 200, non_blocking: true}}, urgent: {{priority: -1}}}}
buffers: {{h: {{memory: pinned, size: 25MB}}, p: {{memory: pageable, size: 25MB}}, m: {{memory: managed, size: 25MB}},
           d: {{memory: device, size: 25MB}}, e: {{memory: device, size: 25MB}}}}
steps: [{}])",
                               settings, steps),
                   profile);
}

double wallMs(const Trace& trace) {
  return ms(extentOf(trace).duration());
}
double tookMs(const auto& row) {
  return ms(row.end - row.start);
}
bool overlap(const Trace& trace, std::string_view a, std::string_view b) {
  return test::overlap(op(trace, a), op(trace, b));
}

TEST(Simulator, GivesTheSameValidTraceEveryTimeAndSaysWhatItIs) {
  const std::string scenario = contentsOf(dataFile("whole-language.yaml"));
  const Trace trace = simulated(scenario, {.name = "toy"});
  EXPECT_EQ(dump(trace), dump(simulated(scenario, {.name = "toy"})));
  EXPECT_EQ(findInconsistency(trace), "");
  EXPECT_EQ(provenance(trace), "simulated on toy (not measured)");
  EXPECT_EQ(breachOfOrder(expand({"", scenario}), trace), "");
}

TEST(Simulator, AGridRunsInWavesByThreadsBlocksOrSharedMemory) {
  EXPECT_NEAR(wallMs(run("kernel: {blocks: 200, threads: 1024, duration: 1ms}")), 1, 0.02);
  EXPECT_NEAR(wallMs(run("kernel: {blocks: 201, threads: 1024, duration: 1ms}")), 2, 0.02);
  EXPECT_NEAR(wallMs(run("kernel: {blocks: 3201, threads: 32, duration: 1ms}")), 2, 0.02);
  EXPECT_NEAR(wallMs(run("kernel: {blocks: 300, shared_memory: 100KiB, duration: 1ms}")), 3, 0.02);
  EXPECT_NEAR(wallMs(run("kernel: {blocks: 1001, threads: 1024, total_duration: 6ms}")), 6, 0.02);
  EXPECT_NEAR(wallMs(run("kernel: {blocks: 2000000000, threads: 1024, duration: 1ms}")), 1e7, 1e4);
}

TEST(Simulator, ALaterKernelWaitsForAllBlocksOfAnEarlierOneUnlessItIsMoreUrgent) {
  const auto startMs = [](std::string_view stream) {
    return ms(
        op(run(fmt::format("kernel: {{stream: A, blocks: 600, threads: 1024, duration: 1ms}}, "
                           "kernel: {{name: late, stream: {}, threads: 1024}}",
                           stream)),
           "late")
            .start);
  };
  EXPECT_NEAR(startMs("B"), 3, 0.03);
  EXPECT_NEAR(startMs("urgent"), 1, 0.03);
}

TEST(Simulator, AnSmChangesItsShareOfSharedMemoryOnlyWhenEmpty) {
  const std::string plain = "kernel: {name: plain, stream: A, blocks: 100, duration: 1ms}";
  const std::string shared =
      "kernel: {name: shared, stream: B, blocks: 100, shared_memory: 40KiB, duration: 1ms}";
  EXPECT_NEAR(wallMs(run(plain + ", " + shared)), 2, 0.03);
  EXPECT_NEAR(wallMs(run(shared + ", " + plain)), 1, 0.03);
}

TEST(Simulator, OnlySoManyKernelsAreResident) {
  const auto kernels = [](int count) {
    return wallMs(run(fmt::format(
        "repeat: {{times: {}, as: i, steps: [kernel: {{stream: s$i, duration: 10ms}}]}}", count)));
  };
  EXPECT_LT(kernels(128), 12);
  EXPECT_GT(kernels(129), 20);
}

TEST(Simulator, AQueueStartsItsWorkInTheOrderOfIssue) {
  const std::string steps =
      "repeat: {times: 18, as: i, steps: [kernel: {stream: s$(i / 2), duration: 10ms}]}";
  EXPECT_NEAR(wallMs(run(steps)), 30, 0.2);
  EXPECT_NEAR(wallMs(run(steps, "connections: 32")), 20, 0.2);
  EXPECT_NEAR(wallMs(run(steps, "connections: 32", {.hardwareQueues = 1})), 100, 0.2);
}

TEST(Simulator, OnlyARecordWithTimingHoldsUpItsQueue) {
  const auto overlaps = [](bool timing) {
    return overlap(run(fmt::format("kernel: {{name: a, stream: A, duration: 1ms}}, record: "
                                   "{{event: x, stream: A, timing: {}}}, "
                                   "kernel: {{name: b, stream: B, duration: 1ms}}",
                                   timing),
                       "connections: 1"),
                   "a", "b");
  };
  EXPECT_FALSE(overlaps(true));
  EXPECT_TRUE(overlaps(false));
}

TEST(Simulator, TheHostBlocksWhenTheLaunchQueueIsFull) {
  const auto overheads = [](int launches) {
    return run(fmt::format("kernel: {{duration: 50ms}}, repeat: {{times: {}, steps: [kernel]}}",
                           launches))
        .overheads;
  };
  EXPECT_TRUE(overheads(1021).empty());
  const Overhead full = overheads(1022)[OverheadId(0)];
  EXPECT_EQ(full.kind, OverheadKind::LaunchQueueFull);
  EXPECT_NEAR(ms(full.end), 50, 0.1);
}

TEST(Simulator, AGraphSavesTheCostOfLaunching) {
  const std::string kernels = "repeat: {times: 100, steps: [kernel: {duration: 1us}]}";
  EXPECT_NEAR(wallMs(run(kernels)), 0.7, 0.02);
  EXPECT_LT(wallMs(run("graph: {steps: [" + kernels + "]}")), 0.35);
}

TEST(Simulator, LaunchBlockingMakesKernelsTakeTurns) {
  const std::string steps =
      "kernel: {name: a, stream: A, duration: 1ms}, kernel: {name: b, stream: B, duration: 1ms}";
  EXPECT_TRUE(overlap(run(steps), "a", "b"));
  EXPECT_FALSE(overlap(run(steps, "launch_blocking: true"), "a", "b"));
}

TEST(Simulator, EachDirectionHasAnEngineUnlessThereIsOnlyOne) {
  const std::string steps =
      "copy: {from: h, to: d, stream: A, label: up}, copy: {from: h, to: d, stream: B, label: "
      "again}, "
      "copy: {from: e, to: h, stream: C, label: down}, "
      "copy: {from: {buffer: h, size: 1KiB}, to: e, stream: s0, label: small}";
  const Trace trace = run(steps);
  EXPECT_FALSE(overlap(trace, "up", "again"));
  EXPECT_TRUE(overlap(trace, "up", "small"));
  EXPECT_NEAR(tookMs(op(trace, "down")), 1 / 0.9, 0.02);
  EXPECT_FALSE(overlap(run(steps, "", {.copyEngines = 1}), "up", "down"));
}

TEST(Simulator, NarrowRowsCostByTheRow) {
  const auto took = [](int width) {
    return tookMs(op(run(fmt::format("copy: {{from: {{buffer: h, width: {0}, rows: $(7MB / {0}B), "
                                     "pitch: $(2 * {0})}}, to: d}}",
                                     width)),
                     "copy"));
  };
  EXPECT_NEAR(took(5000), 0.28, 0.01);
  EXPECT_NEAR(took(5), 2, 0.01);
}

TEST(Simulator, PageableMemoryHoldsTheHostOnceItsTwoStagingBuffersAreFull) {
  const auto heldMs = [](std::string_view copy) {
    return tookMs(call(
        run(fmt::format("kernel: {{stream: A, duration: 10ms}}, copy: {{{}, stream: A}}", copy)),
        "cudaMemcpyAsync"));
  };
  EXPECT_LT(heldMs("from: h, to: d"), 0.01);
  EXPECT_LT(heldMs("from: {buffer: p, size: 2MiB}, to: d"), 0.5);
  EXPECT_GT(heldMs("from: {buffer: p, size: 3MiB}, to: d"), 10);
  EXPECT_GT(heldMs("from: {buffer: d, size: 1KiB}, to: p"), 9.9);
  EXPECT_NEAR(tookMs(op(run("register: {buffer: p}, copy: {from: p, to: d}"), "copy")), 1, 0.01);
}

TEST(Simulator, OneThreadRunsAllCallbacks) {
  const Trace trace =
      run("callback: {label: a, stream: A, duration: 1ms}, callback: {label: b, stream: B, "
          "duration: 1ms}");
  EXPECT_NEAR(ms(op(trace, "a").start), 0.1, 0.02);
  EXPECT_NEAR(ms(op(trace, "b").start - op(trace, "a").end), 0, 0.01);
}

TEST(Simulator, AColdKernelWaitsForEverythingAndHoldsUpWhatFollows) {
  const auto withCold = [](bool cold) {
    return run(
        fmt::format("copy: {{from: h, to: d, stream: s0}}, kernel: {{stream: s1, cold: {}}}, "
                    "kernel: {{name: later, stream: s2}}",
                    cold));
  };
  EXPECT_GT(ms(op(withCold(true), "later").start), 1);
  EXPECT_EQ(withCold(true).overheads[OverheadId(0)].kind, OverheadKind::ModuleLoad);
  EXPECT_LT(ms(op(withCold(false), "later").start), 0.1);
}

TEST(Simulator, ManagedPagesMoveOnceAndFasterWhenPrefetched) {
  const std::string read = "kernel: {name: read, blocks: 192, threads: 256, reads: [m]}";
  const std::vector<Op> reads = opsLabelled(
      run(read + ", " + read + ", sync, host: {reads: [m], writes: [h]}, " + read), "read");
  EXPECT_NEAR(tookMs(reads[0]), 25.0 / 6, 0.1);
  EXPECT_LT(tookMs(reads[1]), 0.1);
  EXPECT_NEAR(tookMs(reads[2]), 25.0 / 6, 0.1);
  EXPECT_NEAR(wallMs(run("prefetch: {region: m}, " + read)), 25.0 / 20, 0.1);
  EXPECT_LT(wallMs(run("kernel: {blocks: 400, threads: 512, reads: [m]}")), 0.8 * tookMs(reads[0]));
}

TEST(Simulator, FaultsStallOtherKernelsThatTouchMemory) {
  const auto beside = [](std::string_view other) {
    return tookMs(op(run(fmt::format("kernel: {{stream: A, blocks: 50, reads: [m]}}, kernel: "
                                     "{{name: other, stream: B, blocks: 400, {}}}",
                                     other)),
                     "other"));
  };
  EXPECT_GT(beside("reads: [d]"), 4);
  EXPECT_LT(beside("duration: 10us"), 0.02);
}

TEST(Simulator, AStreamingKernelIsBoundByLatencyOrByBandwidth) {
  const auto took = [](std::string_view fields) {
    return tookMs(op(run(fmt::format("kernel: {{{}}}", fields)), "kernel"));
  };
  EXPECT_NEAR(took("reads: [d], blocks: 1, threads: 256"), 25e6 / 16 / 256 * 400e-6, 0.01);
  EXPECT_NEAR(took("reads: [d], blocks: 400, threads: 512"), 25.0 / 2000, 0.002);
  EXPECT_NEAR(took("reads: [h], blocks: 400, threads: 512"), 1, 0.01);
}

TEST(Simulator, APersistingWindowKeepsItsMemoryInL2) {
  const auto secondRead = [](bool persist) {
    return tookMs(opsLabelled(
        run(fmt::format(
            "persist: {{region: {{buffer: d, size: 1MB}}, when: {}}}, repeat: {{times: 2, steps: ["
            "kernel: {{reads: [{{buffer: d, size: 1MB}}]}}, memset: {{to: e}}]}}",
            persist)),
        "kernel")[1]);
  };
  EXPECT_NEAR(secondRead(true) / secondRead(false), 250.0 / 400, 0.02);
}

TEST(Simulator, APlainFreeWaitsForTheDeviceAndAStreamOrderedOneDoesNot) {
  const std::string busy = "kernel: {stream: s0, duration: 1ms}, ";
  EXPECT_GT(tookMs(call(run(busy + "free: {buffer: d}"), "cudaFree")), 1);
  EXPECT_LT(tookMs(call(run(busy + "free: {buffer: d, stream: A}"), "cudaFreeAsync")), 0.01);
}

TEST(Simulator, ThreadsShareTheLegacyStreamButNotTheirOwnDefaultOnes) {
  const std::string steps =
      "threads: {each: [[kernel: {name: a, duration: 1ms}], [kernel: {name: b, duration: 1ms}]]}";
  EXPECT_FALSE(overlap(run(steps), "a", "b"));
  EXPECT_TRUE(overlap(run(steps, "default_stream: per_thread"), "a", "b"));
}

TEST(Simulator, APersistentKernelAnswersEachRequest) {
  const Trace trace =
      run("kernel: {stream: s0, blocks: 4, rounds: 5, awaits: go, signals: done, duration: 100us}, "
          "timer: {items: 5, steps: [repeat: {times: 5, steps: [host: {duration: 1ms}, signal: "
          "{flag: go}, await: {flag: done}]}]}");
  EXPECT_NEAR(*timerTotals(trace).at(0).nanosPerItem() / kMillisecond, 1.1, 0.02);
  EXPECT_NEAR(tookMs(op(trace, "kernel")), 5.5, 0.1);
}

TEST(Simulator, ADeadlockEndsTheTraceAndLeavesOutWhatNeverRan) {
  const Simulation result = simulate(
      expand(
          {"", "steps: [kernel: {name: stuck, awaits: go}, kernel: {name: never, signals: go}]"}),
      {});
  ASSERT_TRUE(result.hang);
  EXPECT_EQ(result.trace.ops.size(), 1);
  EXPECT_EQ(op(result.trace, "stuck").end, extentOf(result.trace).end);
  EXPECT_THAT(result.trace.info.warnings.at(0).text, HasSubstr("'stuck' spins on the flag 'go'"));
  EXPECT_EQ(findInconsistency(result.trace), "");
}

TEST(Simulator, EachGpuHasItsOwnSmsAndTheyCopyAsPeers) {
  const std::string scenario = R"(
streams: {A: {}, B: {device: 1}}
buffers: {a: {memory: device, size: 100MB}, b: {memory: device, size: 100MB, device: 1}}
steps:
  - kernel: {name: a, stream: A, blocks: 200, threads: 1024, duration: 1ms}
  - kernel: {name: b, stream: B, blocks: 200, threads: 1024, duration: 3ms}
  - sync: {device: 0}
  - copy: {from: a, to: b, stream: A})";
  const Trace trace = simulated(scenario, {.devices = 2, .peerRate = 100});
  EXPECT_TRUE(overlap(trace, "a", "b"));
  EXPECT_TRUE(overlap(trace, "copy", "b"));
  EXPECT_EQ(op(trace, "copy").direction, CopyDirection::Peer);
  EXPECT_NEAR(tookMs(op(trace, "copy")), 1, 0.01);
  EXPECT_THAT(textsOf(trace.info.warnings), testing::IsEmpty());
  EXPECT_THAT(simulated(scenario).info.warnings.at(0).text,
              HasSubstr("uses 2 GPUs and the profile has 1"));
}

TEST(Simulator, RefusesWhatCannotRunAndStopsWhenTold) {
  EXPECT_THAT(errorOf([] { run("kernel: {shared_memory: 1MiB}"); }),
              HasSubstr("a block on this GPU can have 163 KiB"));
  EXPECT_THAT(errorOf([] { run("kernel: {blocks: 2000000000, duration: 1000000s}"); }),
              HasSubstr("more than 50 days"));
  const std::stop_source stop;
  stop.request_stop();
  EXPECT_THAT(errorOf([&] {
                simulate(expand({"", "steps: [kernel]"}), {}, stop.get_token());
              }),
              HasSubstr("cancelled"));
}

TEST(Simulator, UnpinningWaitsForEveryGpu) {
  const Trace trace = simulated(R"(
streams: {far: {device: 1}}
buffers: {h: {memory: pageable, size: 1MB}}
steps:
  - register: {buffer: h}
  - kernel: {stream: far, duration: 5ms}
  - unregister: {buffer: h}
)");
  EXPECT_GE(call(trace, "cudaHostUnregister").end, op(trace, "kernel").end);
}

TEST(Simulator, APageableCopyOfAnySizeKeepsItsRate) {
  const auto timeFor = [](const std::string& size) {
    const Op copy = op(
        simulated("buffers: {h: {memory: pageable, size: " + size +
                  "}, d: {memory: device, size: " + size + "}}\nsteps: [copy: {from: h, to: d}]"),
        "copy");
    return static_cast<double>(copy.end - copy.start);
  };
  EXPECT_NEAR(timeFor("1000TB") / timeFor("1GB"), 1e6, 1e4);
}

TEST(Simulator, AGridOfAnySizeKeepsItsRate) {
  const auto timeFor = [](const std::string& blocks, const std::string& size) {
    const Op kernel = op(simulated("buffers: {d: {memory: device, size: " + size +
                                   "}}\nsteps: [kernel: {blocks: " + blocks + ", reads: [d]}]"),
                         "kernel");
    return static_cast<double>(kernel.end - kernel.start);
  };
  EXPECT_NEAR(timeFor("2000000000", "4TB") / timeFor("2000000", "4GB"), 1000, 10);
}

// As measured on an H200.
TEST(Simulator, ACopyThatTheHostMakesIsNoFasterInAGraph) {
  for (const std::string copy :
       {"from: p, to: d", "from: d, to: p", "from: p, to: h", "from: h, to: h2"}) {
    const auto startOfNext = [](const std::string& step) {
      return op(simulated(R"(streams: {A: {}, B: {}}
buffers:
  p: {memory: pageable, size: 64MiB}
  h: {memory: pinned, size: 64MiB}
  h2: {memory: pinned, size: 64MiB}
  d: {memory: device, size: 64MiB}
steps: [)" + step + ", kernel: {name: next, stream: B}]"),
                "next")
          .start;
    };
    const Nanos plain = startOfNext("copy: {stream: A, " + copy + '}');
    const Nanos inGraph = startOfNext("graph: {stream: A, steps: [copy: {" + copy + "}]}");
    EXPECT_GT(plain, 4 * kMillisecond) << copy;
    EXPECT_LT(std::abs(inGraph - plain), plain / 50) << copy;
  }
}

}  // namespace
}  // namespace streamscope::test
