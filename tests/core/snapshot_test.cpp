#include "core/4_analysis/snapshot.h"

#include <set>

#include <gmock/gmock.h>

#include "tests/support/simulation.h"
#include "tests/support/support.h"

namespace streamscope::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr OpId kFirst(0);
constexpr OpId kBehind(1);
constexpr OpId kSecond(2);

AnalysedTrace twoUploads() {
  return AnalysedTrace(simulated(R"(
streams: {A: {}, B: {}}
buffers: {h: {memory: pinned, size: 64MiB}, d: {memory: device, size: 64MiB, count: 2}}
steps:
  - copy: {from: h, to: d0, stream: A, label: first}
  - kernel: {name: behind, stream: A, duration: 10ms}
  - copy: {from: h, to: d1, stream: B, label: second})"));
}

TEST(Snapshot, AnEngineQueuesOnlyWhatNothingElseHolds) {
  const AnalysedTrace run = twoUploads();
  const Nanos time = op(run.trace, "first").end / 2;
  const Snapshot now = snapshotAt(run, time);
  EXPECT_THAT(now.streams,
              ElementsAre(Snapshot::Holder{{kFirst}, {kBehind}}, Snapshot::Holder{{}, {kSecond}}));
  ASSERT_EQ(now.engines.size(), 2);
  for (const Snapshot::EngineHolder& engine : now.engines) {
    EXPECT_EQ(engine.holds, (engine.engine == Engine::Sms ? Snapshot::Holder()
                                                          : Snapshot::Holder{{kFirst}, {kSecond}}));
  }
  EXPECT_EQ(waitAt(run.analysis.waits, kSecond, time)->cause, Cause::CopyEngine);
  EXPECT_EQ(run.trace.calls[now.calls.at(0)].kind, CallKind::Sync);
}

TEST(Snapshot, WorkThatIsNotYetIssuedIsNotQueued) {
  EXPECT_THAT(snapshotAt(twoUploads(), 0).streams.at(1).queued, IsEmpty());
}

TEST(Snapshot, SteppingMeetsEveryOperationAndComesBackTheSameWay) {
  const AnalysedTrace run = twoUploads();
  const TimeRange extent = extentOf(run.trace);
  std::set<OpId> met;
  for (Nanos time = extent.start; time < extent.end;) {
    const Nanos next = nextMoment(run.trace, time, 1);
    ASSERT_GT(next, time);
    EXPECT_EQ(nextMoment(run.trace, next, -1), time);
    for (const Snapshot::Holder& stream : snapshotAt(run, time = next).streams) {
      met.insert(stream.running.begin(), stream.running.end());
    }
  }
  EXPECT_THAT(met, ElementsAre(kFirst, kBehind, kSecond));
}

}  // namespace
}  // namespace streamscope::test
