#include "core/5_timeline/timeline_model.h"

#include <random>

#include <gmock/gmock.h>
#include <sys/stat.h>

#include "core/5_timeline/colours.h"
#include "core/5_timeline/density.h"
#include "core/5_timeline/iteration_bars.h"
#include "core/5_timeline/sampled_code.h"
#include "core/5_timeline/source_file.h"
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

Loop loopOfLengths(const std::vector<Nanos>& lengths, std::size_t first, std::size_t end) {
  Loop loop{.cuts = {{.time = 1000}}, .first = first, .end = end};
  for (const Nanos length : lengths) {
    loop.cuts.push_back({.time = loop.cuts.back().time + length});
  }
  return loop;
}

TEST(IterationBars, HeightsFollowLengthsButALongWarmUpIsCutOff) {
  const std::vector<IterationBar> bars =
      iterationBars(loopOfLengths({9000, 100, 200, 100, 50}, 1, 4), 100);
  using testing::Field;
  const auto bar = [](double height, bool isSteady) {
    return testing::AllOf(Field(&IterationBar::height, height),
                          Field(&IterationBar::isSteady, isSteady));
  };
  EXPECT_THAT(bars, ElementsAre(bar(45, false), bar(0.5, true), bar(1, true), bar(0.5, true),
                                bar(0.25, false)));
}

TEST(IterationBars, ManyIterationsShareBarsAndOneSlowOneStillShows) {
  std::vector<Nanos> lengths(100'000, 100);
  lengths[77'777] = 300;
  const Loop loop = loopOfLengths(lengths, 7, 99'990);
  for (const std::size_t most : {3, 4, 400, 99'999}) {
    const std::vector<IterationBar> bars = iterationBars(loop, most);
    EXPECT_LE(bars.size(), most);
    std::size_t next = 0;
    for (const IterationBar& bar : bars) {
      ASSERT_EQ(bar.iterations.first, std::exchange(next, bar.iterations.end));
      ASSERT_EQ(bar.isSteady, bar.iterations.first >= 7 && bar.iterations.end <= 99'990);
    }
    EXPECT_EQ(next, lengths.size());
    const IterationBar tallest = std::ranges::max(bars, {}, &IterationBar::height);
    EXPECT_EQ(tallest.longest, 77'777);
    EXPECT_LT(tallest.meanHeight, tallest.height);
  }
}

TEST(IterationBars, AViewKnowsItsIterationsAndTheirNeighbours) {
  const Loop loop = loopOfLengths({100, 100, 0, 100}, 0, 4);
  EXPECT_EQ(iterationsIn(loop, {1097, 1203}), (Iterations{1, 2}));
  EXPECT_EQ(iterationsIn(loop, {1050, 1250}), (Iterations{0, 4}));
  EXPECT_EQ(iterationsIn(loop, {0, 900}).count(), 0);
  EXPECT_EQ(iterationBeside(loop, {1100, 1200}, 1), 3);
  EXPECT_EQ(iterationBeside(loop, {1200, 1300}, -1), 1);
  EXPECT_EQ(iterationBeside(loop, {1200, 1300}, 1), std::nullopt);
  EXPECT_EQ(iterationBeside(loop, {0, 900}, -1), std::nullopt);
  EXPECT_EQ(iterationBeside(loop, {0, 900}, 1), 0);
  EXPECT_EQ(iterationBeside(loop, {2000, 2100}, -1), 3);
}

TEST(Density, ACrowdIsAsTallAsItIsBusyAndALoneSliceIsSolid) {
  constexpr Nanos kPixel = 10'000;
  SliceRow row;
  for (Nanos time = 0; time < 300 * kPixel; time += 100) {
    row.add({time, time + 8}, 0, 0);
  }
  row.add({400 * kPixel, 400 * kPixel + 8}, 0, 0);
  const std::vector<Density> densities = densitiesOf(row.runs({0, row.end()}, 3 * kPixel), kPixel);
  ASSERT_GE(densities.size(), 90);
  for (const Density& density : std::span(densities).first(densities.size() - 2)) {
    EXPECT_NEAR(density.height, 0.08, 0.005);
    EXPECT_LT(density.tint, 0.2);
  }
  EXPECT_EQ(densities.back().tint, 1);
}

TEST(SampledCode, SamplesInOneFunctionOfTheUsersAreOneSlice) {
  Trace trace = TraceBuilder().trace;
  const auto frame = [&](const char* function, std::uint32_t line, Author author, FrameId caller) {
    return trace.frames.add({trace.strings.intern(function), trace.strings.intern("train.py"), line,
                             caller, FrameLanguage::Python, author});
  };
  const FrameId decode = frame("load", 10, Author::User, {});
  const FrameId resize = frame("load", 11, Author::User, {});
  const FrameId inLibrary = frame("fft", 900, Author::Library, resize);
  const FrameId step = frame("step", 20, Author::User, {});
  for (const auto& [start, stack] :
       {std::pair(0, decode), {1, inLibrary}, {2, resize}, {3, step}, {9, step}}) {
    trace.samples.add({start * kMillisecond, (start + 1) * kMillisecond, ThreadId(0), stack});
  }
  const SliceRow row = sampledCodeOf(trace).at(ThreadId(0));
  ASSERT_EQ(row.size(), 3);
  EXPECT_EQ(row.time(0), (TimeRange{0, 3 * kMillisecond}));
  EXPECT_EQ(row.id(0), 1);
  const std::vector<SampledLine> lines = linesOf(trace, SampleId(row.id(0)), row.time(0));
  ASSERT_EQ(lines.size(), 2);
  EXPECT_EQ(lines[0].time, 2 * kMillisecond);
  EXPECT_EQ(lines[1].sample, SampleId(0));
}

TEST(SourceFile, IsFoundByItsOwnNameOrByItsLongestEnding) {
  const Folder home;
  const Folder folder;
  const ScopedVariable variable("HOME", home / "");
  std::filesystem::create_directory(folder / "models");
  const std::string shallow = folder.with("net.py", "x");
  const std::string deep = folder.with("models/net.py", "x");
  const std::string atHome = home.with("net.py", "x");
  const std::vector<std::filesystem::path> folders{folder / ""};
  EXPECT_EQ(findSourceFile("~/net.py", folders), atHome);
  EXPECT_EQ(findSourceFile(atHome, folders), atHome);
  EXPECT_EQ(findSourceFile("/not/here/models/net.py", folders), deep);
  EXPECT_EQ(findSourceFile("net.py", folders), shallow);
  EXPECT_EQ(findSourceFile("models", folders), std::nullopt);
  EXPECT_EQ(findSourceFile("", folders), std::nullopt);
}

TEST(SourceFile, OnlyRegularTextOfASensibleSizeIsRead) {
  using testing::HasSubstr;
  const Folder folder;
  EXPECT_EQ(readSourceFile(folder.with("a.py", "if x:\r\n\ty\f\n")), "if x:\n    y?\n");
  EXPECT_LT(readSourceFile(folder.with("wide.py", std::string(99'999, 'x'))).size(), 1000);
  const auto refusal = [](const std::string& file) {
    return errorOf([&] { readSourceFile(file); });
  };
  ASSERT_EQ(::mkfifo((folder / "pipe.py").c_str(), S_IRWXU), 0);
  EXPECT_THAT(refusal(folder / "pipe.py"), HasSubstr("not a source file"));
  EXPECT_THAT(refusal(folder.with("a.out", {"ELF\0", 4})), HasSubstr("not a source file"));
  EXPECT_THAT(refusal(folder.with("big.py", std::string(3'000'000, '\n'))), HasSubstr("larger"));
}

TEST(Colours, NoTwoCausesLookAlike) {
  for (const Colours& colours : {kLightColours, kDarkColours}) {
    for (std::size_t a = 0; a < kEnumNames<Cause>.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        const auto difference = [&](unsigned shift) {
          return 1.0 * (colours.colourOf(static_cast<Cause>(a)) >> shift & 0xFFU) -
                 (colours.colourOf(static_cast<Cause>(b)) >> shift & 0xFFU);
        };
        EXPECT_GE(std::hypot(difference(0), difference(8), difference(16)), 36)
            << kEnumNames<Cause>.at(a) << " and " << kEnumNames<Cause>.at(b);
      }
    }
  }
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
