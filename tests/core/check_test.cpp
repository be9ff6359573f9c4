#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/simulation.h"
#include "tests/support/support.h"

namespace streamscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

/// Steps are parted by ";", and start on line 10.
std::vector<Problem> check(std::string steps, std::string_view settings = "") {
  for (std::size_t at = steps.find("; "); at != std::string::npos; at = steps.find("; ")) {
    steps.replace(at, 2, "\n  - ");
  }
  return problemsOf(fmt::format(R"(settings: {{{}}}
streams: {{A: {{non_blocking: true}}, B: {{non_blocking: true}}, blocking: {{}}, far: {{device: 1}}}}
buffers:
  h: {{memory: pinned, size: 1MiB}}
  p: {{memory: pageable, size: 1MiB}}
  d: {{memory: device, size: 1MiB}}
  e: {{memory: device, size: 1MiB}}
  vast: {{memory: device, size: 1000TB}}
steps:
  - {})",
                                settings, steps));
}

/// "race w r; deadlock a b": the ids and the labels.
std::string found(const std::string& steps, std::string_view settings = "") {
  std::vector<std::string> all;
  for (const Problem& problem : check(steps, settings)) {
    std::string& text = all.emplace_back(nameOf(problem.kind));
    for (const Problem::Party& party : problem.parties) {
      text += " " + party.label;
    }
  }
  return fmt::format("{}", fmt::join(all, "; "));
}

std::string said(const std::string& steps, std::string_view settings = "") {
  const Problem problem = check(steps, settings).at(0);
  return problem.message + " " + problem.fix;
}

std::string writer(std::string_view stream, std::string_view region = "d") {
  return fmt::format("kernel: {{name: w, stream: {}, duration: 1ms, writes: [{}]}}; ", stream,
                     region);
}
std::string reader(std::string_view stream, std::string_view region = "d") {
  return fmt::format("kernel: {{name: r, stream: {}, duration: 1ms, reads: [{}]}}", stream, region);
}

TEST(Check, AProblemNamesBothStepsTheirLinesAndAFix) {
  const Problem race = check(writer("A") + reader("B", "{buffer: d, offset: 100, size: 50}")).at(0);
  EXPECT_EQ(race.parties.at(0).line, 10);
  EXPECT_EQ(race.parties.at(1).line, 11);
  EXPECT_THAT(race.message, AllOf(HasSubstr("'w' (line 10)"), HasSubstr("'r' (line 11)"),
                                  HasSubstr("bytes 100 to 149 of 'd'")));
  EXPECT_THAT(race.fix, HasSubstr("Record an event in stream A after 'w', and make stream B wait"));
  EXPECT_THAT(problemsOf(contentsOf(dataFile("whole-language.yaml"))), testing::IsEmpty());
}

TEST(Check, OnlyWhatCudaGuaranteesOrdersTwoStreams) {
  for (const char* order : {"sync", "sync: {stream: A}", "sync: {device: 0}",
                            "record: {event: x, stream: A}; sync: {event: x}",
                            "record: {event: x, stream: A}; wait: {event: x, stream: B}",
                            "signal: {flag: f, stream: A}; await: {flag: f}"}) {
    EXPECT_EQ(found(writer("A") + order + "; " + reader("B")), "") << order;
  }
  for (const char* noOrder :
       {"host: {duration: 1s}", "query: {stream: A}", "sync: {stream: B}", "sync: {device: 1}",
        "kernel", "free: {buffer: e}",
        "record: {event: x, stream: A}; record: {event: x}; wait: {event: x, stream: B}"}) {
    EXPECT_EQ(found(writer("A") + noOrder + "; " + reader("B")), "race w r") << noOrder;
  }
  EXPECT_EQ(found(writer("A") + reader("B"), "launch_blocking: true"), "");
  EXPECT_EQ(found(reader("A") + "; " + reader("B")), "");
}

TEST(Check, TheLegacyStreamOrdersBlockingStreamsOfItsOwnGpu) {
  EXPECT_EQ(found(writer("blocking") + reader("default")), "");
  EXPECT_EQ(found(writer("blocking") + "record: {event: x}; " + reader("per_thread")), "");
  EXPECT_EQ(found(writer("blocking") + reader("default"), "default_stream: per_thread"),
            "race w r");
  EXPECT_EQ(found(writer("far") + reader("default")), "race w r");
}

TEST(Check, RacesAreExactToTheByteEvenBetweenRows) {
  EXPECT_EQ(found(writer("A", "{buffer: d, size: 100}") + reader("B", "{buffer: d, offset: 100}")),
            "");
  EXPECT_EQ(found(writer("A", "{buffer: d, size: 101}") + reader("B", "{buffer: d, offset: 100}")),
            "race w r");
  const std::string tile =
      writer("A", "{buffer: vast, width: 100, rows: 1000000000000, pitch: 300}");
  EXPECT_EQ(
      found(tile +
            reader("B", "{buffer: vast, offset: 100, width: 200, rows: 500000000000, pitch: 600}")),
      "");
  EXPECT_EQ(
      found(tile +
            reader("B", "{buffer: vast, offset: 100, width: 201, rows: 500000000000, pitch: 600}")),
      "race w r");
  EXPECT_EQ(
      found(tile + reader("B", "{buffer: vast, offset: 100, width: 1, rows: 200, pitch: 301}")),
      "");
  EXPECT_EQ(
      found(tile + reader("B", "{buffer: vast, offset: 100, width: 1, rows: 201, pitch: 301}")),
      "race w r");
}

TEST(Check, AnOldAccessIsRememberedBehindManyNewerOnes) {
  const auto behindMany = [](std::string_view shape, int offset) {
    return found(writer("A", fmt::format("{{buffer: d, {}}}", shape)) +
                 "repeat: {times: 100, as: i, steps: [memset: {to: {buffer: d, offset: $(500 + i), "
                 "size: 1}, stream: A}]}; " +
                 reader("B", fmt::format("{{buffer: d, offset: {}, size: 1}}", offset)));
  };
  EXPECT_EQ(behindMany("size: 1000", 499), "race w r");
  EXPECT_EQ(behindMany("size: 1000", 600), "race w r");
  EXPECT_EQ(behindMany("size: 400", 400), "");
  EXPECT_EQ(behindMany("width: 10, rows: 9, pitch: 100", 809), "race w r");
  EXPECT_EQ(behindMany("width: 10, rows: 9, pitch: 100", 790), "");
}

TEST(Check, ALoopReportsEachPairOfStepsOnce) {
  EXPECT_EQ(found("repeat: {times: 100, steps: [host: {label: fill, duration: 1us, writes: [h]}, "
                  "copy: {from: h, to: d, stream: A}]}"),
            "race copy fill");
}

TEST(Check, SomePlainCallsReturnBeforeTheyHaveFinished) {
  EXPECT_EQ(found("copy: {from: h, to: d, sync: true}; " + reader("A")), "");
  EXPECT_EQ(found("copy: {from: d, to: p, sync: true}; host: {duration: 1us, reads: [p]}"), "");
  EXPECT_EQ(found("copy: {from: p, to: d, sync: true}; host: {duration: 1us, writes: [p]}"), "");
  EXPECT_THAT(said("copy: {from: p, to: d, sync: true}; " + reader("A")),
              HasSubstr("can return before its data has arrived"));
  EXPECT_EQ(found("copy: {from: e, to: d, sync: true}; " + reader("A")), "race copy r");
  EXPECT_EQ(found("memset: {to: d, sync: true}; " + reader("A")), "race memset r");
}

TEST(Check, APageableSourceCanBeReadFromTheCallToItsTurn) {
  const auto filledInStream = [](std::string_view buffer) {
    return found(fmt::format(
        "callback: {{stream: A, writes: [{0}]}}; copy: {{from: {0}, to: d, stream: A}}", buffer));
  };
  EXPECT_EQ(filledInStream("h"), "");
  EXPECT_EQ(filledInStream("p"), "race callback copy");
  EXPECT_EQ(found("copy: {from: p, to: d, stream: A}; host: {duration: 1us, writes: [p]}"),
            "race copy host");
}

TEST(Check, ThreadsAreOrderedByTheirStartTheirJoinAndFlags) {
  const std::string write = "memset: {to: d, stream: A, label: w}";
  const std::string read = "copy: {from: d, to: e, stream: A, label: r}";
  EXPECT_EQ(found(fmt::format("threads: {{each: [[{}], [{}]]}}", write, read)), "race w r");
  EXPECT_EQ(
      found(fmt::format("threads: {{each: [[await: {{flag: f}}, {}], [{}, signal: {{flag: f}}]]}}",
                        read, write)),
      "");
  EXPECT_EQ(found(fmt::format("{0}; threads: {{each: [[{1}], []]}}; {0}", write, read)), "");
  EXPECT_THAT(said("record: {event: x, stream: A}; threads: {each: [[record: {event: x, stream: "
                   "B}], [wait: {event: x}]]}"),
              HasSubstr("depends on which thread comes first"));
}

TEST(Check, AGraphsBranchesCanRaceButItsLaunchesAreInOrder) {
  EXPECT_EQ(found("graph: {steps: [memset: {to: d, label: w}, copy: {from: d, to: e, stream: B, "
                  "label: r}]}"),
            "race w r");
  EXPECT_EQ(found("graph: {stream: A, launches: 3, steps: [memset: {to: e}, memset: {to: d, "
                  "stream: B}]}; " +
                  reader("A")),
            "");
}

TEST(Check, EachRoundOfAPersistentKernelHasItsOwnPlace) {
  const auto served = [](std::string_view body) {
    return found(
        fmt::format("kernel: {{stream: A, rounds: 3, awaits: go, signals: done, reads: [h]}}; "
                    "repeat: {{times: 3, steps: [{}]}}",
                    body));
  };
  EXPECT_EQ(served("host: {duration: 1us, writes: [h]}, signal: {flag: go}, await: {flag: done}"),
            "");
  EXPECT_EQ(served("host: {duration: 1us, writes: [h]}, signal: {flag: go}"), "race kernel host");
}

TEST(Check, ABufferCanBeUsedOnlyBetweenItsAllocAndItsFree) {
  EXPECT_EQ(found("repeat: {times: 3, steps: [alloc: {buffer: d, stream: A}, memset: {to: d, "
                  "stream: A}, free: {buffer: d, stream: A}]}"),
            "");
  EXPECT_EQ(found("free: {buffer: d}; " + reader("A")), "use_after_free free r");
  EXPECT_EQ(found(writer("A") + "free: {buffer: d, stream: B}"), "use_after_free w free");
  EXPECT_THAT(said(writer("A") + "free: {buffer: d}"), HasSubstr("CUDA does not promise it"));
  EXPECT_EQ(found("alloc: {buffer: d, stream: A}; " + reader("B")), "use_after_free alloc r");
  EXPECT_THAT(said(writer("A") + "alloc: {buffer: d}"), HasSubstr("starts unallocated"));
  EXPECT_THAT(said("free: {buffer: d}; free: {buffer: d}"), HasSubstr("frees it again"));
}

TEST(Check, TwoThreadsCannotEachAllocateOneBuffer) {
  const std::string life = "[alloc: {buffer: d}, free: {buffer: d}]";
  EXPECT_EQ(found(fmt::format("threads: {{each: [{0}, {0}]}}", life)), "use_after_free free alloc");
  EXPECT_EQ(found(fmt::format("repeat: {{times: 2, steps: [threads: {{each: [{}]}}]}}", life)), "");
}

TEST(Check, AFixIsOneThatCanBeAppliedAndDoesNotDeadlock) {
  EXPECT_THAT(said("threads: {each: [[memset: {to: h, stream: per_thread}]]}; host: {duration: "
                   "1us, reads: [h]}"),
              HasSubstr("End the steps of thread 1 with 'sync: {stream: per_thread}'"));
  EXPECT_THAT(said("kernel: {stream: A, awaits: go, signals: done, writes: [h]}; signal: {flag: "
                   "go}; host: {duration: 1us, reads: [h]}"),
              HasSubstr("Put 'await: {flag: done}' before 'host'"));
  EXPECT_THAT(said("timer: {steps: [kernel: {stream: B}]}"), HasSubstr("with 'sync: {stream: B}'"));
}

TEST(Check, AWaitNeedsAnEarlierRecord) {
  EXPECT_EQ(found("wait: {event: x, stream: B}; record: {event: x, stream: A}"),
            "unrecorded_event wait record");
  EXPECT_THAT(said("sync: {event: x}"), HasSubstr("never recorded"));
  EXPECT_THAT(said("threads: {each: [[record: {event: x}], [wait: {event: x}]]}"),
              HasSubstr("may not have recorded yet"));
}

TEST(Check, ATimerMustOutlastTheWorkIssuedInsideIt) {
  EXPECT_EQ(found("timer: {name: t, steps: [copy: {from: h, to: d, stream: A}]}"),
            "timer_misses_work t copy");
  EXPECT_EQ(found("timer: {name: t, steps: [kernel: {stream: A}, sync: {stream: B}]}"),
            "timer_misses_work t kernel");
  EXPECT_EQ(found("kernel: {stream: B}; timer: {steps: [kernel: {stream: A}, sync: {stream: A}]}"),
            "");
  EXPECT_EQ(found("timer: {steps: [copy: {from: h, to: d, sync: true}]}"), "");
}

TEST(Check, ADeadlockSaysWhatKeepsTheSignalFromComing) {
  const std::string spin = "kernel: {name: spin, stream: blocking, awaits: go}; ";
  for (const auto& [rest, reason] : std::vector<std::pair<std::string, std::string>>{
           {"host: {duration: 1us}", "nothing signals it"},
           {"signal: {flag: go, stream: blocking}", "is behind 'spin' (line 10) in its stream"},
           {"signal: {flag: go, stream: legacy}", "by the rule of the legacy default stream"},
           {"record: {event: x, stream: blocking}; wait: {event: x, stream: A}; signal: {flag: go, "
            "stream: A}",
            "whose event never completes"},
           {"kernel: {stream: A, signals: go, cold: true}", "is cold"},
           {"kernel: {stream: B, cold: true}; signal: {flag: go, stream: A}",
            "is issued after 'kernel' (line 11), which is cold"},
           {"sync; signal: {flag: go}", "a call of cudaDeviceSynchronize"},
           {"sync: {stream: legacy}; signal: {flag: go}", "a call of cudaStreamSynchronize"},
           {"free: {buffer: e}; signal: {flag: go}", "a call of cudaFree"},
           {"copy: {from: {buffer: p, size: 1}, to: d, stream: blocking}; signal: {flag: go}",
            "a call of cudaMemcpyAsync"},
           {"kernel: {stream: A, awaits: never, signals: go}", "is spinning itself"},
           {"repeat: {times: 2000, steps: [kernel: {stream: blocking}]}; signal: {flag: go}",
            "on the simulated"},
           {"kernel: {stream: A, blocks: 999, threads: 1024, awaits: go}; signal: {flag: go, "
            "stream: B}",
            "on the simulated"}}) {
    EXPECT_THAT(said(spin + rest),
                AllOf(HasSubstr("'spin' (line 10) spins until the flag 'go' reaches 1"),
                      HasSubstr(reason)));
  }
  EXPECT_EQ(found(spin + "signal: {flag: go, stream: A}"), "");
  EXPECT_EQ(found(spin + "free: {buffer: e, stream: A}; signal: {flag: go}"), "");
  EXPECT_THAT(said(spin + "signal: {flag: go}", "launch_blocking: true"),
              HasSubstr("Turn 'launch_blocking' off"));
  EXPECT_THAT(said("kernel: {stream: A, rounds: 2, awaits: go}; signal: {flag: go}"),
              HasSubstr("signalled only 1 time"));
}

TEST(Check, ADeadlockIsFoundWhicheverThreadMustComeFirst) {
  const std::string spin = "[kernel: {name: spin, stream: A, awaits: go}]";
  const std::string late = "[sync, signal: {flag: go}]";
  EXPECT_EQ(found(fmt::format("threads: {{each: [{}, {}]}}", spin, late)), "deadlock spin signal");
  EXPECT_EQ(found(fmt::format("threads: {{each: [{}, {}]}}", late, spin)), "deadlock spin signal");
}

}  // namespace
}  // namespace streamscope::test
