#include <random>

#include <gmock/gmock.h>

#include "core/2_rules/stream_order.h"
#include "core/3_trace/order/mark_times.h"
#include "core/4_analysis/figures/summary.h"
#include "core/6_experiment/lessons/expectations.h"
#include "tests/support/support.h"
#include "tests/support/trace_builder.h"

namespace streamscope::test {
namespace {

using testing::ElementsAre;

TEST(Summary, CountsDeviceWorkButNotCallbacks) {
  TraceBuilder b;
  const StreamId a = b.stream("A");
  b.op(a, "k", {10, 50});
  b.op(b.stream("B"), "c", {30, 60}, OpKind::Copy);
  b.op(b.stream("C"), "m", {40, 45}, OpKind::Memset);
  b.op(a, "k", {80, 90});
  b.op(b.stream("D"), "cb", {85, 120}, OpKind::Callback);

  const Summary summary = summarise(b.trace);
  EXPECT_EQ(describeWork(summary), "2 kernels, 1 copy and 1 memset on 3 streams, and 1 callback");
  EXPECT_EQ(summary.wall, 120);
  EXPECT_EQ(summary.span, 80);
  EXPECT_EQ(summary.busy, 60);
  EXPECT_EQ(summary.overlap, 20);
}

TEST(Summary, AgreesWithCountingEveryNanosecond) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 200; ++trial) {
    TraceBuilder b;
    const StreamId stream = b.stream("A");
    std::vector<int> running(130);
    for (int i = 0; i < 8; ++i) {
      const auto start = static_cast<Nanos>(random() % 100);
      const Nanos end = start + static_cast<Nanos>(random() % 30);
      b.op(stream, "fill", {start, end}, OpKind::Memset);  // Kernels would be dependent launches.
      std::for_each(running.begin() + start, running.begin() + end, [](int& count) { ++count; });
    }
    const Summary summary = summarise(b.trace);
    ASSERT_EQ(summary.busy, std::ranges::count_if(running, [](int count) { return count >= 1; }));
    ASSERT_EQ(summary.overlap,
              std::ranges::count_if(running, [](int count) { return count >= 2; }));
  }
}

TEST(Summary, TheMedianIsARunThatHappened) {
  const std::vector<Nanos> times{4000, 1000, 3000, 2000};
  EXPECT_EQ(medianPosition(times), 3);
  EXPECT_EQ(describeRuns(times), "median of 4 runs, from 1 µs to 4 µs (spread 150.0%)");
}

TEST(StreamOrder, TheLegacyStreamMeetsBlockingStreamsOfItsContextOnly) {
  using enum StreamOrder::Rule;
  using Before = StreamOrder::Predecessor;
  enum : std::size_t { Legacy, Blocking, PerThread, NonBlocking, Elsewhere };
  StreamOrder order;
  for (const StreamKind kind :
       {StreamKind::Legacy, StreamKind::Blocking, StreamKind::PerThread, StreamKind::NonBlocking}) {
    order.addStream(kind, 1);
  }
  order.addStream(StreamKind::Blocking, 2);
  std::size_t item = 0;
  const auto issue = [&](std::size_t stream) {
    const auto before = order.issue(stream, item++);
    return std::vector(before.begin(), before.end());
  };
  for (const std::size_t stream : {Blocking, PerThread, NonBlocking, Elsewhere}) {
    EXPECT_THAT(issue(stream), ElementsAre());
  }
  EXPECT_THAT(issue(Legacy), ElementsAre(Before{0, DefaultStream}, Before{1, DefaultStream}));
  EXPECT_THAT(issue(Blocking), ElementsAre(Before{0, SameStream}, Before{4, DefaultStream}));
  EXPECT_THAT(issue(NonBlocking), ElementsAre(Before{2, SameStream}));
  EXPECT_THAT(issue(Elsewhere), ElementsAre(Before{3, SameStream}));
  EXPECT_THAT(issue(Legacy), ElementsAre(Before{4, SameStream}, Before{5, DefaultStream}));
}

TEST(MarkTimes, FollowTheWorkBeforeThemAndPassThroughWaits) {
  TraceBuilder b;
  const StreamId a = b.stream("A");
  const StreamId c = b.stream("C", StreamKind::NonBlocking);
  const StreamId legacy = b.stream("default", StreamKind::Legacy);
  b.op(c, "early", {0, 20});
  b.wait(c, {});
  b.op(a, "long", {0, 100});
  b.wait(c, b.record(a));
  b.record(c);
  b.op(a, "later", {100, 300});
  b.record(legacy);
  EXPECT_THAT(markTimes(b.trace, Dependencies(b.trace)),
              ElementsAre(TimeRange{20, 20}, TimeRange{100, 100}, TimeRange{20, 100},
                          TimeRange{100, 100}, TimeRange{300, 300}));
}

TEST(MarkTimes, InARealRunTheWaitEndsJustBeforeItsKernel) {
  const Trace trace = everyStep();
  const TimeRange wait = markTimes(trace, Dependencies(trace)).at(2);
  EXPECT_EQ(wait.end, op(trace, "pinned up").end);
  EXPECT_LT(wait.start, wait.end);
  EXPECT_LE(wait.end, op(trace, "work").start);
}

TEST(Expectations, JudgeOverlapAndOrderByLabel) {
  TraceBuilder b;
  const StreamId stream = b.stream("A");
  b.op(stream, "a", {0, 100'000});
  b.op(stream, "b", {96'000, 200'000});
  b.op(stream, "a", {300'000, 400'000});
  const auto verdictsFor = [&](const std::string& expectation) {
    b.trace.info.scenario.text = "steps: []\nvariants: {v: {expect: [" + expectation + "]}}";
    return checkExpectations(b.trace, analyse(b.trace));
  };
  const auto reason = [&](const std::string& text) {
    return verdictsFor(text).checked.at(0).reason;
  };
  EXPECT_EQ(reason("overlap: [a, b]"), "");
  EXPECT_EQ(reason("overlap: [a#1, b]"), "they never overlap");
  EXPECT_EQ(reason("overlap: [a, a]"), "they never overlap");
  EXPECT_EQ(reason("serial: [a#0, b]"), "");
  EXPECT_EQ(reason("serial: [a, b]"), "'b' starts 304 µs before 'a' has ended");
  EXPECT_EQ(reason("serial: [a, z]"), "no operation is labelled 'z'");
  EXPECT_TRUE(verdictsFor("problem: race").checked.empty());
}

}  // namespace
}  // namespace streamscope::test
