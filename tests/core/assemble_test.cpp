#include "core/4_ingest/assembly/assemble.h"

#include <gmock/gmock.h>

#include "core/3_trace/validate.h"
#include "tests/support/support.h"

namespace streamscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr Nanos kEpoch = 1'700'000'000'000'000'000;

class Assemble : public testing::Test {
 protected:
  /// The call with correlation id n starts at 10 n.
  void calls(std::initializer_list<std::uint32_t> correlations) {
    for (const std::uint32_t id : correlations) {
      const Nanos start = kEpoch + Nanos{10} * id;
      records.calls.push_back({{start, start + 5}, records.names.intern("call"), 1, 1, id});
    }
  }

  void kernel(const char* name, std::uint32_t correlation, activity::StreamKey stream) {
    records.work.push_back(
        {{kEpoch + 100, kEpoch + 200, OpKind::Kernel, records.names.intern(name)},
         stream,
         correlation});
  }

  Trace assembled() {
    Trace trace;
    assembleTrace(records, annotations, trace);
    EXPECT_EQ(findInconsistency(trace), "");
    return trace;
  }

  activity::Records records;
  Annotations annotations;
};

TEST_F(Assemble, JoinsRecordsThatComeInAnyOrder) {
  kernel("second", 3, {1, 7});
  kernel("first", 2, {2, 7});
  calls({3, 2});
  records.contexts = {{1, 0, 7}, {2, 1, 8}};
  records.streams = {{{2, 7}, StreamKind::NonBlocking, -1}};

  const Trace trace = assembled();
  const Op first = trace.ops[OpId(0)];
  EXPECT_EQ(trace.strings[first.label], "first");
  EXPECT_EQ(first.start, 80);
  EXPECT_EQ(trace.calls[first.call].start, 0);
  EXPECT_EQ(trace.calls[first.call].stream, first.stream);
  // The same stream id in two contexts is two streams.
  EXPECT_EQ(trace.streams[first.stream].kind, StreamKind::NonBlocking);
  EXPECT_EQ(trace.devices[trace.streams[first.stream].device].ordinal, 1);
  EXPECT_EQ(trace.streams[op(trace, "second").stream].kind, StreamKind::Legacy);
}

TEST_F(Assemble, TiesWorkToItsStepAndLeavesOutWhatCameBefore) {
  calls({1, 2, 3});
  kernel("priming", 1, {1, 7});
  kernel("spin", 2, {1, 13});
  records.tags = {{3, 1}, {2, 0}};
  annotations = {.since = kEpoch + 15,
                 .streams = {{"A", StreamKind::Blocking}},
                 .noteFor =
                     [](std::uint64_t tag) {
                       return Annotations::Note{
                           .step = StepId(tag + 5),
                           .label = makeNames("work", "notify", "think").at(tag),
                           .stream = tag < 2 ? Index<Annotations::NamedStream>(0)
                                             : Index<Annotations::NamedStream>()};
                     },
                 .hostWork = {{2, {kEpoch + 26, kEpoch + 29}}},
                 .callbacks = {{1, {kEpoch + 300, kEpoch + 400}}}};

  const Trace trace = assembled();
  ASSERT_EQ(trace.ops.size(), 2);
  ASSERT_EQ(trace.streams.size(), 1);
  EXPECT_EQ(trace.streams[StreamId(0)].cudaId, 13);
  EXPECT_EQ(trace.stepOf(op(trace, "work").call), StepId(5));
  EXPECT_EQ(trace.stepOf(op(trace, "notify").call), StepId(6));
  EXPECT_EQ(op(trace, "notify").end, 380);
  EXPECT_EQ(trace.calls[CallId(1)].kind, CallKind::HostWork);
}

TEST_F(Assemble, BindsEachWaitToTheRecordBeforeIt) {
  for (const bool hasSyncIds : {true, false}) {
    records = {};
    calls({1, 2, 3, 4, 5});
    const auto use = [&](MarkKind kind, std::uint64_t syncId, std::uint32_t correlation) {
      records.eventUses.push_back(
          {kind, {1, 13}, 9, hasSyncIds ? std::optional(syncId) : std::nullopt, correlation});
    };
    use(MarkKind::Record, 71, 4);
    use(MarkKind::Record, 70, 2);
    use(MarkKind::HostWait, 71, 5);
    use(MarkKind::Wait, 70, 3);
    use(MarkKind::Wait, 0, 1);

    const Trace trace = assembled();
    EXPECT_EQ(trace.marks[MarkId(0)].record, MarkId());
    EXPECT_EQ(trace.marks[MarkId(2)].record, MarkId(1));
    EXPECT_EQ(trace.marks[MarkId(4)].record, MarkId(3));
  }
}

TEST_F(Assemble, KeepsOverheadsOfTheRunAndWarnsOfWhatIsMissing) {
  calls({1, 2});
  records.overheads = {{{kEpoch - 5, kEpoch}},
                       {{kEpoch + 21, kEpoch + 23}, OverheadKind::ModuleLoad, 2}};
  records.dropped = 3;
  records.untimed.resize(1);
  const Trace trace = assembled();
  ASSERT_EQ(trace.overheads.size(), 1);
  EXPECT_EQ(trace.overheads[OverheadId(0)].call, CallId(1));
  EXPECT_THAT(textsOf(trace.info.warnings),
              ElementsAre(HasSubstr("dropped 3 records"), HasSubstr("no times for 1 operation")));
}

TEST_F(Assemble, JoinsEachGpusPageFaultsUntilAPauseAndLeavesOutEarlierOnes) {
  calls({0});
  const auto faults = [&](std::uint32_t device, Nanos fromMicros, Nanos toMicros) {
    records.pageFaults.push_back(
        {{kEpoch + fromMicros * kMicrosecond, kEpoch + toMicros * kMicrosecond}, device});
  };
  faults(0, 500, 510);
  faults(0, 30, 60);
  faults(1, 20, 25);
  faults(0, 10, 20);
  faults(0, 35, 40);
  faults(0, -20, -10);

  const Trace trace = assembled();
  std::vector<std::array<Nanos, 3>> served;
  for (const OverheadId id : trace.overheads.ids()) {
    const Overhead run = trace.overheads[id];
    EXPECT_EQ(run.kind, OverheadKind::PageFaults);
    served.push_back(
        {trace.devices[run.device].ordinal, run.start / kMicrosecond, run.end / kMicrosecond});
  }
  EXPECT_THAT(served, ElementsAre(ElementsAre(0, 10, 60), ElementsAre(0, 500, 510),
                                  ElementsAre(1, 20, 25)));
}

}  // namespace
}  // namespace streamscope::test
