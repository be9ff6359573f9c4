#include <gmock/gmock.h>

#include "core/4_analysis/analysis.h"
#include "core/4_ingest/assembly/polls.h"
#include "core/4_scenario/profile/profile_file.h"
#include "tests/support/simulation.h"
#include "tests/support/support.h"

// The ways to wait that are not events or syncs: values in streams, relayed flags, and polling.
namespace streamscope::test {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

std::string withValueStreams(std::string_view steps, int connections = 8) {
  return fmt::format(
      "settings: {{connections: {}}}\nstreams: {{s: {{count: 20, non_blocking: true}}}}\n"
      "buffers: {{d: {{memory: device, size: 1KiB}}}}\nsteps: [{}]",
      connections, steps);
}

constexpr std::string_view kValueWriter =
    "kernel: {name: produce, stream: s0, duration: 200us, writes: [d]}, signal: {flag: f, stream: "
    "s0, api: write_value}";
constexpr std::string_view kValueReader =
    "await: {flag: f, stream: s1}, kernel: {name: consume, stream: s1, reads: [d]}";

TEST(StreamValues, OrderTwoStreamsWhicheverIsIssuedFirst) {
  for (const auto& [first, second] :
       {std::pair(kValueWriter, kValueReader), {kValueReader, kValueWriter}}) {
    const std::string scenario = withValueStreams(fmt::format("{}, {}", first, second));
    EXPECT_THAT(problemsOf(scenario), IsEmpty());
    const AnalysedTrace run(simulated(scenario, loadProfile("h200")));
    EXPECT_LT(std::abs(op(run.trace, "consume").start - op(run.trace, "produce").end - 5000), 2000);
    const Wait wait = run.analysis.waits.releaseOf(OpId(first == kValueReader ? 0 : 1));
    EXPECT_EQ(wait.cause, Cause::ValueWait);
    EXPECT_EQ(wait.blocker, first == kValueReader ? OpId() : OpId(0));
  }
}

TEST(StreamValues, DeadlockWhenEveryQueueHoldsAWait) {
  const auto problems = [](int waiters, int connections) {
    return problemsOf(withValueStreams(
        fmt::format(
            "repeat: {{times: {}, as: i, steps: [await: {{flag: f, stream: s$(i + 1)}}]}}, {}",
            waiters, kValueWriter),
        connections));
  };
  const auto deadlock =
      ElementsAre(Field(&Problem::message, HasSubstr("holds up its whole hardware queue")));
  EXPECT_THAT(problems(1, 1), deadlock);
  EXPECT_THAT(problems(8, 8), deadlock);
  EXPECT_THAT(problems(7, 8), IsEmpty());
}

TEST(StreamValues, OtherStreamsAvoidAQueueThatHoldsAWait) {
  EXPECT_THAT(problemsOf(withValueStreams(fmt::format(
                  "{}, repeat: {{times: 17, as: i, steps: [kernel: {{stream: s$(i + 2)}}]}}, {}",
                  kValueReader, kValueWriter))),
              IsEmpty());
}

TEST(StreamValues, AWaitBeforeItsWriteInOneStreamIsADeadlockByRule) {
  EXPECT_THAT(
      problemsOf(withValueStreams(fmt::format("await: {{flag: f, stream: s0}}, {}", kValueWriter))),
      ElementsAre(Field(&Problem::message, HasSubstr("is behind 'await' (line 4) in its stream"))));
}

TEST(Relay, SparesTheLinkACrowdOfReaders) {
  const auto roundTrip = [](int blocks, bool relay) {
    const Trace trace = simulated(
        fmt::format(
            "steps: [kernel: {{blocks: {}, relay: {}, rounds: 200, awaits: a, signals: b}}, "
            "repeat: {{times: 200, steps: [signal: {{flag: a}}, await: {{flag: b}}]}}]",
            blocks, relay),
        loadProfile("h200"));
    return static_cast<double>(extentOf(trace).duration()) / 200 / kMicrosecond;
  };
  // What an H200 took more than with one block, in microseconds.
  const double alone = roundTrip(1, false);
  for (const auto& [blocks, more] :
       {std::pair(4, 3.9), {8, 12.7}, {16, 43.8}, {32, 84.7}, {132, 310.0}}) {
    EXPECT_NEAR(roundTrip(blocks, false) - alone, more, 0.25 * more + 0.5) << blocks;
    EXPECT_NEAR(roundTrip(blocks, true) - alone, 0.9, 0.3) << blocks;
  }
}

TEST(Polling, OrdersWhatFollowsOnlyIfItGoesOnUntilDone) {
  for (const char* asked : {"event: e", "stream: s0"}) {
    const auto scenario = [&](bool untilDone) {
      return withValueStreams(
          fmt::format("kernel: {{name: a, stream: s0, duration: 1ms, reads: [d]}}, record: "
                      "{{event: e, stream: s0}}, "
                      "query: {{{}, until_done: {}}}, kernel: {{name: b, stream: s1, duration: "
                      "1ms, writes: [d]}}",
                      asked, untilDone));
    };
    EXPECT_THAT(problemsOf(scenario(false)), ElementsAre(Field(&Problem::kind, ProblemKind::Race)));
    EXPECT_THAT(problemsOf(scenario(true)), IsEmpty());
    const AnalysedTrace run(simulated(scenario(true)));
    EXPECT_GT(op(run.trace, "b").start, op(run.trace, "a").end);
    const Wait wait = run.analysis.waits.ofCalls[0];
    EXPECT_THAT(run.trace.strings[run.trace.calls[CallId(wait.waiter)].name],
                testing::EndsWith("Query"));
    EXPECT_EQ(std::pair(wait.cause, wait.blocker), std::pair(Cause::Sync, OpId(0)));
  }
}

TEST(Polling, InAProgramOnlyALongRunOfQueriesThatEndsInYesIsAWait) {
  const auto callsLeft = [](std::uint32_t queries, Nanos period, bool answered) {
    activity::Records records;
    for (std::uint32_t i = 1; i <= queries; ++i) {
      records.calls.push_back(
          {{i * period, i * period + 500}, records.names.intern("cudaEventQuery"), 1, 1, i});
    }
    if (answered) {
      records.hostSyncs.push_back({std::nullopt, queries});
    }
    activity::foldPolls(records);
    EXPECT_EQ(records.calls.front().time.start, period);
    EXPECT_EQ(records.calls.back().isPoll, records.calls.size() == 1);
    return records.calls.size();
  };
  EXPECT_EQ(callsLeft(100, kMicrosecond, true), 1);
  EXPECT_EQ(callsLeft(100, kMicrosecond, false), 100);
  EXPECT_EQ(callsLeft(100, kMillisecond, true), 100);
  EXPECT_EQ(callsLeft(4, kMicrosecond, true), 4);
}

}  // namespace
}  // namespace streamscope::test
