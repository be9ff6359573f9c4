// data/recorded/README.md says how each file was made.

#include "core/4_analysis/figures/summary.h"
#include "core/4_ingest/open_trace.h"
#include "core/6_experiment/replica/replica.h"
#include "tests/support/recorded_modes.h"

namespace streamscope::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

Trace recorded(const std::string& name) {
  return openTrace(dataFile("recorded/" + name));
}

TEST(RealRecordings, OfTheRecorderShowWhatTheProgramDid) {
  for (const auto& [mode, expectTruth] : truthsOfModes()) {
    SCOPED_TRACE(mode);
    const Trace trace = recorded(mode + ".sstrace");
    EXPECT_TRUE(trace.info.isComplete());
    expectTruth(trace);
    EXPECT_THAT(replicate(trace, {}).text, HasSubstr("kernel"));
  }
}

TEST(RealRecordings, WithAnOldCuptiShowTheSameOrSayWhatIsMissing) {
  const Trace tour = recorded("tour-cupti-12.1.sstrace");
  EXPECT_EQ(tour.info.cuptiVersion, 18U);
  truthsOfModes().at("tour")(tour);
  EXPECT_THAT(lossesOf(recorded("conditional-cupti-12.4.sstrace")),
              Contains(HasSubstr("conditional nodes")));
}

TEST(RealRecordings, OfNsightSystemsShowWhatTheProgramDid) {
  for (const std::string mode : {"conditional", "capture-beside"}) {
    SCOPED_TRACE(mode);
    const Trace trace = recorded("nsight-" + mode + ".sqlite.zst");
    EXPECT_TRUE(trace.info.isComplete());
    truthsOfModes().at(mode)(trace);
  }
  // It has no record of a callback, nor of a context's wait.
  expectCauses(recorded("nsight-tour.sqlite.zst"),
               "launch, event_wait<0, stream_order<1, stream_order?");
  expectCauses(recorded("nsight-context-events.sqlite.zst"), "launch, event_wait<0, event_wait<1?");
}

TEST(RealRecordings, OfPyTorchHaveTheirWorkAndTheirGraph) {
  const Trace trace = recorded("pytorch.json.gz");
  EXPECT_TRUE(trace.info.isComplete());
  EXPECT_EQ(deviceNames(trace), "NVIDIA H200");
  EXPECT_EQ(describeWork(summarise(trace)), "4 kernels, 1 copy and 1 memset on 2 streams");
  EXPECT_THAT(workOfLaunches(trace), testing::ElementsAre("kk"));
}

}  // namespace
}  // namespace streamscope::test
