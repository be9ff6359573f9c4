#include "core/5_timeline/timeline_model.h"

#include <random>

#include <gmock/gmock.h>

#include "core/5_timeline/viewport.h"
#include "tests/support/support.h"
#include "tests/support/trace_builder.h"

namespace streamscope::test {
namespace {

using testing::ElementsAre;

/// Slices and gaps of every scale from nothing to a microsecond.
SliceRow randomRow(std::size_t count, std::mt19937& random) {
  const auto length = [&] { return static_cast<Nanos>(random() % (1U << (random() % 11))); };
  SliceRow row;
  for (std::uint32_t id = 0; id < count; ++id) {
    const Nanos start = row.end() + length();
    row.add({start, start + length()}, 3 * id, static_cast<SliceRow::Look>(id));
  }
  return row;
}

/// Checks a run against the slices from `first` on, one by one.
void expectFaithful(const SliceRow& row, std::size_t first, const SliceRow::Run& run, Nanos grain) {
  Nanos busy = 0;
  Nanos longest = 0;
  for (std::size_t i = first; i < first + run.count; ++i) {
    busy += row.time(i).duration();
    longest = std::max(longest, row.time(i).duration());
  }
  ASSERT_EQ(run.time, (TimeRange{row.time(first).start, row.time(first + run.count - 1).end}));
  ASSERT_EQ(run.busy, busy);
  ASSERT_TRUE(run.longest >= first && run.longest < first + run.count);
  ASSERT_EQ(row.time(run.longest).duration(), longest);
  ASSERT_EQ(std::pair(run.id, run.look), std::pair(row.id(run.longest), row.look(run.longest)));
  ASSERT_TRUE(run.count == 1 || (longest < grain && run.time.duration() < 2 * grain))
      << "a slice or a gap that can be seen was folded away";
}

TEST(SliceRow, RunsAccountForEverySliceInViewAtAnyZoom) {
  std::mt19937 random(3);
  const SliceRow row = randomRow(5000, random);
  for (int trial = 0; trial < 300; ++trial) {
    const auto start = static_cast<Nanos>(random() % row.end());
    const TimeRange view{start, start + static_cast<Nanos>(random() % row.end())};
    const Nanos grain = Nanos{1} << (trial % 20);
    std::size_t next = 0;
    while (row.time(next).end < view.start) {
      ++next;
    }
    for (const SliceRow::Run& run : row.runs(view, grain)) {
      ASSERT_NO_FATAL_FAILURE(expectFaithful(row, next, run, grain));
      next += run.count;
    }
    ASSERT_TRUE(next == row.size() || row.time(next).start > view.end);
  }
}

TEST(SliceRow, TheNumberOfRunsFollowsThePixelsAndNotTheSlices) {
  std::mt19937 random(4);
  const SliceRow row = randomRow(300'000, random);
  EXPECT_LE(row.runs({0, row.end()}, row.end() / 640).size(), 2 * 641);
}

TEST(SliceRow, RunsHoldStillWhileTheViewPans) {
  constexpr Nanos kGrain = 30'000;
  std::mt19937 random(5);
  const SliceRow row = randomRow(50'000, random);
  const auto inTheMiddle = [&](Nanos pan) {
    std::vector<TimeRange> times;
    for (const SliceRow::Run& run : row.runs({pan, row.end() / 2 + pan}, kGrain)) {
      if (run.time.start > 20 * kGrain && run.time.start < 60 * kGrain) {
        times.push_back(run.time);
      }
    }
    return times;
  };
  EXPECT_GE(inTheMiddle(0).size(), 30);
  EXPECT_EQ(inTheMiddle(0), inTheMiddle(123'457));
}

TEST(TimelineModel, HasLanesForTheHostTheStreamsAndTheOverlap) {
  const TimelineModel model(everyStep());
  std::vector<std::string> names;
  for (const Lane& lane : model.lanes()) {
    names.push_back(lane.name);
  }
  EXPECT_THAT(names, ElementsAre("main thread", "callbacks", "default", "A", "B", "overlap"));
  for (const OpId id : model.trace().ops.ids()) {
    const std::optional<Item> item = model.find(id);
    ASSERT_TRUE(item);
    EXPECT_EQ(model.lanes()[item->lane].name,
              model.trace().streamName(model.trace().ops[id].stream));
    EXPECT_EQ(model.downstream(*model.upstream(*item)), item);
  }
  EXPECT_EQ(model.upstream(*model.find(MarkId(2))), model.find(MarkId(1)));
}

TEST(TimelineModel, KernelsThatOverlapInAStreamGetRowsButClockSkewDoesNot) {
  TraceBuilder b;
  const StreamId skewed = b.stream("skewed");
  b.op(skewed, "a", {0, 100'000});
  b.op(skewed, "b", {98'000, 200'000});
  const StreamId overlapping = b.stream("overlapping");
  b.op(overlapping, "c", {0, 100'000});
  const OpId d = b.op(overlapping, "d", {50'000, 200'000});
  const TimelineModel model(b.trace);
  EXPECT_EQ(model.lanes()[1].rows.size(), 1);
  EXPECT_EQ(model.timeOf(*model.find(OpId(1))).start, 98'000);
  EXPECT_EQ(model.find(d)->row, 1);
}

TEST(TimelineModel, TheStripSplitsBusyTimeIntoAloneAndOverlapped) {
  TraceBuilder b;
  b.op(b.stream("A"), "a", {0, 60});
  b.op(b.stream("B"), "b", {40, 100});
  const TimelineModel model(b.trace);
  const std::vector<Row>& rows = model.lanes().back().rows;
  ASSERT_EQ(rows[0].slices.size(), 2);
  EXPECT_EQ(rows[0].slices.time(0), (TimeRange{0, 40}));
  EXPECT_EQ(rows[1].slices.time(0), (TimeRange{40, 60}));
  EXPECT_EQ(rows[0].slices.time(1), (TimeRange{60, 100}));
}

TEST(Viewport, ZoomStopsAtItsLimitsAndTicksAreRound) {
  const Viewport whole{.start = 0, .length = 1e6, .left = 100, .width = 1000};
  Viewport view = whole;
  view.zoom(1e9, 350);
  EXPECT_EQ(view.length, Viewport::kShortest);
  EXPECT_EQ(view.timeAt(350), 250'000);
  view.pan(1e12);
  view.keepWithin(whole);
  EXPECT_EQ(view.end(), whole.end());
  EXPECT_EQ(tickStep(whole, 90), 100'000);
  EXPECT_EQ(tickStep(whole, 110), 200'000);
  EXPECT_EQ(tickStep(view, 1), 1);
}

}  // namespace
}  // namespace streamscope::test
