#include <numeric>

#include <gmock/gmock.h>

#include "bench/accuracy/cause_score.h"
#include "bench/accuracy/dice.h"
#include "bench/accuracy/random_scenario.h"
#include "core/3_trace/files/sstrace.h"
#include "core/4_analysis/waits/sentences.h"
#include "core/4_analysis/waits/time_index.h"
#include "core/4_scenario/profile/profile_file.h"
#include "tests/support/simulation.h"
#include "tests/support/support.h"
#include "tests/support/trace_builder.h"
#include "tests/support/wait_cases.h"

namespace streamscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// "cause blocker" for each wait in turn.
std::vector<std::string> spelt(const Trace& trace, WaitSpan waits) {
  std::vector<std::string> list;
  for (const Wait& wait : waits) {
    list.emplace_back(nameOf(wait.cause));
    if (wait.blocker) {
      list.back() += " " + std::string(trace.strings[trace.ops[wait.blocker].label]);
    }
  }
  return list;
}

std::vector<std::string> waitsOf(const AnalysedTrace& run, std::string_view label) {
  return spelt(run.trace, run.analysis.waits.of(idOf(run.trace, label)));
}

class EachCause : public testing::TestWithParam<WaitCase> {};

TEST_P(EachCause, IsNamedAndItsRemovalEndsTheWait) {
  for (const bool withChannels : {true, false}) {
    const auto run = [&](bool on) {
      Trace trace = simulated(GetParam().source(on).text);
      if (!withChannels) {
        accuracy::forgetChannels(trace);
      }
      return AnalysedTrace(std::move(trace));
    };
    EXPECT_EQ(whyNotRemoved(GetParam(), run(true), run(false)), "") << withChannels;
  }
}
INSTANTIATE_TEST_SUITE_P(Simulated, EachCause, testing::ValuesIn(causeCases()), kByName);

TEST(Waits, SplitsAWaitThatHadSeveralCausesInTurn) {
  const AnalysedTrace run(simulated(R"(
streams: {s: {count: 3}}
buffers: {h: {memory: pinned, size: 100MB}, d: {memory: device, size: 100MB}}
steps:
  - copy: {from: h, to: d, stream: s2, label: other}
  - kernel: {name: before, stream: s0, duration: 1ms}
  - kernel: {name: producer, stream: s1, duration: 2ms}
  - record: {event: ready, stream: s1}
  - wait: {event: ready, stream: s0}
  - copy: {from: h, to: d, stream: s0, label: victim}
)"));
  EXPECT_THAT(waitsOf(run, "victim"),
              ElementsAre("stream_order before", "event_wait producer", "copy_engine other"));
  const auto waits = run.analysis.waits.of(idOf(run.trace, "victim"));
  EXPECT_EQ(waits[1].time, (TimeRange{op(run.trace, "before").end, op(run.trace, "producer").end}));
  EXPECT_THAT(describeWaitOfOp(run.trace, waits[1]).text(),
              HasSubstr("for the event 'ready', which was recorded after producer."));
}

TEST(Waits, SaysUnknownWhereNothingExplainsAGap) {
  TraceBuilder b;
  const StreamId a = b.stream("A");
  b.op(a, "first", {0, kMillisecond});
  b.op(b.stream("B"), "bystander", {0, 5 * kMillisecond});
  const OpId late = b.op(a, "late", {3 * kMillisecond, 4 * kMillisecond});
  const AnalysedTrace run(b.trace);
  EXPECT_THAT(waitsOf(run, "late"), ElementsAre("stream_order first", "unknown"));
  EXPECT_EQ(run.analysis.waits.releaseOf(late).evidence, Evidence::None);
}

TEST(Waits, ARuleWinsOverAnInferenceWithinTenMicroseconds) {
  const auto causeWithLead = [](Nanos lead) {
    TraceBuilder b;
    const StreamId a = b.stream("A");
    const auto upload = [&](StreamId stream, TimeRange time) {
      const OpId id = b.op(stream, "copy", time, OpKind::Copy);
      b.trace.ops.set<&Op::direction>(id, CopyDirection::HostToDevice);
      return id;
    };
    b.op(a, "kernel", {0, kMillisecond});
    upload(b.stream("B"), {0, kMillisecond + lead});
    const OpId victim = upload(a, {kMillisecond + lead + kMicrosecond, 2 * kMillisecond});
    return analyse(b.trace).waits.releaseOf(victim).cause;
  };
  EXPECT_EQ(causeWithLead(10 * kMicrosecond), Cause::StreamOrder);
  EXPECT_EQ(causeWithLead(11 * kMicrosecond), Cause::CopyEngine);
}

TEST(Waits, ACallbacksTimeToWakeIsShownButIsNotItsCause) {
  const AnalysedTrace run(simulated("steps: [{kernel: {duration: 1ms}}, {callback: {}}]"));
  EXPECT_THAT(waitsOf(run, "callback"), ElementsAre("stream_order kernel", "callback_thread"));
  EXPECT_EQ(run.analysis.waits.releaseOf(OpId(1)).cause, Cause::StreamOrder);
}

TEST(Waits, ACallbackCanWaitInASharedQueueBeforeItsThreadWakes) {
  const AnalysedTrace run(simulated(R"(
settings: {connections: 1}
streams: {A: {}, B: {}}
steps:
  - kernel: {stream: B, duration: 10us}
  - kernel: {stream: A, duration: 2ms}
  - kernel: {name: head, stream: A, duration: 2ms}
  - callback: {stream: B}
)"));
  EXPECT_THAT(waitsOf(run, "callback"),
              ElementsAre(testing::_, "hardware_queue head", "callback_thread"));
}

TEST(Waits, InfersTheLinksThatATraceLacks) {
  Trace graph = simulated(
      "steps: [{graph: {steps: [{kernel: {name: a, duration: 1ms}}, {kernel: {name: b, duration: "
      "1ms}}]}}]");
  graph.graphEdges = {};
  graph.calls.set<&Call::graph>(CallId(0), 0);
  const Wait edge = analyse(graph).waits.releaseOf(OpId(1));
  EXPECT_EQ(std::tuple(edge.cause, edge.blocker, edge.evidence),
            std::tuple(Cause::GraphEdge, OpId(0), Evidence::Inferred));

  const AnalysedTrace run(simulated(R"(
buffers: {m: {memory: managed, size: 32MiB}}
steps: [{kernel: {duration: 1ms}}, {prefetch: {region: m}}, {kernel: {name: user, reads: [m]}}]
)"));
  const Wait prefetch = run.analysis.waits.releaseOf(OpId(1));
  EXPECT_EQ(prefetch.evidence, Evidence::Inferred);
  EXPECT_THAT(describeWaitOfOp(run.trace, prefetch).text(), HasSubstr("cudaMemPrefetchAsync"));
}

TEST(Waits, SaysWhatEachBlockedCallWaitedFor) {
  const AnalysedTrace run(simulated(R"(
streams: {A: {non_blocking: true}, B: {non_blocking: true}}
buffers: {h: {memory: pinned, size: 8MB}, p: {memory: pageable, size: 8MB}, d: {memory: device, size: 8MB}, e: {memory: device, size: 1MB}}
steps:
  - kernel: {name: long, stream: B, duration: 20ms}
  - kernel: {name: a, stream: A, duration: 1ms}
  - sync: {stream: A}
  - kernel: {name: b, stream: A, duration: 1ms}
  - record: {event: done, stream: A}
  - sync: {event: done}
  - copy: {from: h, to: d, sync: true, label: plain}
  - copy: {from: d, to: p, stream: A, label: staged}
  - threads: {each: [[{host: {duration: 1ms}}]]}
  - free: {buffer: e}
  - kernel: {name: server, stream: A, duration: 1ms, signals: reply}
  - await: {flag: reply}
)"));
  EXPECT_THAT(spelt(run.trace, run.analysis.waits.ofCalls),
              ElementsAre("sync a", "sync b", "blocking_copy plain", "pageable_copy staged",
                          "other_thread", "implicit_sync long", "flag server"));
}

/// The waits of an operation follow each other from its call to its start, and so do the pieces of
/// the critical path from the start of the trace to its end.
void expectAllTimeAccountedFor(const Trace& trace) {
  const Analysis analysis = analyse(trace);
  for (const OpId id : trace.ops.ids()) {
    const Op op = trace.ops[id];
    Nanos now = std::min(trace.calls[op.call].start, op.start);
    for (const Wait wait : analysis.waits.of(id)) {
      if (wait.time.start < op.start ||
          wait.time.end == op.start) {  // Others come after its start.
        ASSERT_EQ(std::exchange(now, wait.time.end), wait.time.start);
      }
    }
    ASSERT_EQ(now, op.start);
  }
  Nanos now = extentOf(trace).start;
  for (std::size_t i = 0; i < analysis.path.pieces.size(); ++i) {
    const CriticalPath::Piece piece = analysis.path.pieces[i];
    ASSERT_EQ(std::exchange(now, piece.time.end), piece.time.start);
  }
  Nanos total = 0;
  for (const Nanos time : analysis.path.byCause) {
    total += time;
  }
  EXPECT_EQ(total, extentOf(trace).duration());
  EXPECT_LT(10 * analysis.path.byCause[Cause::Unknown], total);
}

TEST(Waits, RecordingsAreAccountedForWithLittleUnknown) {
  accuracy::UnknownTime time;
  for (const auto& entry : std::filesystem::directory_iterator(dataFile("accuracy"))) {
    if (entry.path().extension() == ".sstrace") {
      SCOPED_TRACE(entry.path().native());
      const Trace trace = readSstrace(entry.path());
      expectAllTimeAccountedFor(trace);
      time.add(trace);
    }
  }
  ASSERT_GT(time.waitedAtHead, 100 * kMillisecond);
  EXPECT_LT(50 * time.unknown, time.waitedAtHead);
}

TEST(Waits, SimulationsAreAccountedFor) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    expectAllTimeAccountedFor(simulated(accuracy::randomMixture(seed).text));
  }
}

TEST(Waits, AgreeWithTheSimulatorsOwnReasonsUnderJitter) {
  const Profile profile = loadProfile("h200");
  for (const bool withChannels : {true, false}) {
    accuracy::CauseScore score;
    for (std::uint64_t seed = 0; seed < 1000; ++seed) {
      score.add(accuracy::randomScenario(seed), profile, withChannels);
    }
    for (const accuracy::CauseScore::Tally tally : {score.tally(), score.tallyAcrossStreams()}) {
      EXPECT_GE(tally.share(tally.right), 0.99) << withChannels;
    }
    EXPECT_LT(score.tally().share(score.tally().wrong), 0.005) << withChannels;
  }
}

/// A file can hold any times that are in range, however impossible.
TEST(Waits, ScrambledTimesStillGiveAPathThatAddsUp) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    Trace trace = simulated(
        (seed % 2 == 0 ? accuracy::randomMixture(seed) : accuracy::randomScenario(seed)).text);
    accuracy::Dice dice(seed);
    const auto scramble = [&](auto& table) {
      for (const auto id : table.ids()) {
        auto row = table[id];
        row.start = dice.percent(20) ? dice.below(5 * kMillisecond) : row.start;
        row.end = std::max(row.start, dice.percent(20) ? dice.below(5 * kMillisecond) : row.end);
        if constexpr (requires { row.call; }) {
          row.call = dice.percent(5)
                         ? CallId(dice.below(static_cast<std::int64_t>(trace.calls.size()) + 1) - 1)
                         : row.call;
        }
        table.set(id, row);
      }
    };
    scramble(trace.calls);
    scramble(trace.ops);
    scramble(trace.overheads);
    const CriticalPath path = analyse(trace).path;
    EXPECT_EQ(std::accumulate(path.byCause.begin(), path.byCause.end(), Nanos{0}),
              extentOf(trace).duration())
        << seed;
  }
}

TEST(CriticalPath, GoesThroughTheHostAndThroughContention) {
  const AnalysedTrace run(simulated(R"(
streams: {s: {count: 3}}
buffers: {h: {memory: pinned, size: 50MB}, d: {memory: device, size: 50MB}}
steps:
  - kernel: {name: prepare, stream: s0, duration: 1ms}
  - sync: {stream: s0}
  - host: {duration: 3ms}
  - copy: {from: h, to: d, stream: s0, label: first}
  - copy: {from: h, to: d, stream: s1, label: second}
  - kernel: {name: aside, stream: s2, duration: 1ms}
  - kernel: {name: last, stream: s1, duration: 4ms}
)"));
  const CriticalPath& path = run.analysis.path;
  EXPECT_THAT(path.operations(), ElementsAre(OpId(0), OpId(1), OpId(2), OpId(4)));
  for (const auto& [cause, milliseconds] : {std::pair(Cause::Sync, 1),
                                            {Cause::Launch, 3},
                                            {Cause::CopyEngine, 2},
                                            {Cause::StreamOrder, 2},
                                            {Cause::Finish, 4}}) {
    EXPECT_NEAR(static_cast<double>(path.byCause[cause]) / kMillisecond, milliseconds, 0.05)
        << nameOf(cause);
  }
}

TEST(CriticalPath, GoesThroughTheSlowestThread) {
  const AnalysedTrace run(simulated(R"(
steps:
  - kernel: {name: before, duration: 1ms}
  - sync
  - threads:
      each:
        - [{kernel: {name: quick, stream: per_thread, duration: 1ms}}, {sync: {stream: per_thread}}]
        - [{kernel: {name: slow, stream: per_thread, duration: 3ms}}, {sync: {stream: per_thread}}]
  - kernel: {name: after, duration: 1ms}
)"));
  EXPECT_THAT(
      run.analysis.path.operations(),
      ElementsAre(idOf(run.trace, "before"), idOf(run.trace, "slow"), idOf(run.trace, "after")));
}

TEST(CriticalPath, GoesOnPastAThreadThatWasSlowToStart) {
  Trace trace = simulated(R"(
steps:
  - kernel: {name: before, duration: 1ms}
  - sync
  - threads: {each: [[{host: {duration: 1ms}}]]}
  - kernel: {name: after, duration: 1ms}
)");
  for (const CallId id : trace.calls.ids()) {
    if (trace.calls[id].thread != ThreadId(0)) {
      trace.calls.set<&Call::start>(id, trace.calls[id].start + 100 * kMicrosecond);
    }
  }
  expectAllTimeAccountedFor(trace);
  EXPECT_THAT(analyse(trace).path.operations(),
              ElementsAre(idOf(trace, "before"), idOf(trace, "after")));
}

TEST(CriticalPath, OfAnEmptyTraceIsEmpty) {
  const Analysis analysis = analyse({});
  EXPECT_TRUE(analysis.path.pieces.empty());
  EXPECT_TRUE(analysis.findings.empty());
}

TEST(TimeIndex, AgreesWithASearchOfAllRows) {
  accuracy::Dice dice(1);
  std::vector<TimeRange> rows;
  for (Nanos last = 3; rows.size() < 100; last += dice.below(dice.percent(5) ? 200 : 3)) {
    const TimeIndex<TimeRange, &TimeRange::end> index(rows);
    for (Nanos time = -2; time < last + 50; ++time) {
      ASSERT_EQ(index.firstAfter(rows, time) - rows.begin(),
                std::ranges::upper_bound(rows, time, {}, &TimeRange::end) - rows.begin())
          << time << " among " << rows.size();
    }
    rows.push_back({0, last});
  }
}

TEST(Sentences, TellApartAWaiterAndABlockerOfOneName) {
  const Trace trace = simulated(R"(
streams: {a: {}, b: {}}
buffers: {host: {size: 32MiB, memory: pinned}, gpu: {size: 32MiB, memory: device, count: 2}}
steps:
  - copy: {from: host, to: gpu0, stream: a}
  - copy: {from: host, to: gpu1, stream: b}
  - copy: {from: host, to: gpu1, stream: b})");
  const Waits waits = analyse(trace).waits;
  EXPECT_THAT(describeWaitOfOp(trace, waits.releaseOf(OpId(1))).text(),
              testing::EndsWith("which was running the upload on a."));
  EXPECT_THAT(describeWaitOfOp(trace, waits.releaseOf(OpId(2))).text(),
              testing::HasSubstr("for an earlier upload, which is before it"));
}

}  // namespace
}  // namespace streamscope::test
