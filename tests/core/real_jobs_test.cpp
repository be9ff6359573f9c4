#include <gmock/gmock.h>

#include "core/3_trace/sites.h"
#include "core/4_analysis/verdict.h"
#include "core/7_session/job/open_traces.h"
#include "tests/support/support.h"

namespace streamscope::test {
namespace {

std::shared_ptr<const AnalysedTrace> recordedJob(const std::string& name) {
  const std::filesystem::path path = dataFile("jobs/" + name);
  return openTraces({&path, 1}).analysed();
}

struct RecordedJob {
  const char* name;
  const char* file;
  Rank late;
  /// An iteration by the program's own clock, in microseconds.
  Nanos own;
};

constexpr auto kRecordedJobs = std::to_array<RecordedJob>({
    {"ddp", "ddp.sstrace", {}, 55530},
    {"late_ddp", "ddp-2.sstrace", Rank(2), 102908},
    {"fsdp", "fsdp.sstrace", {}, 82242},
    {"late_fsdp", "fsdp-1.sstrace", Rank(1), 127618},
    {"pipeline", "pipeline.sstrace", {}, 55904},
    {"late_pipeline", "pipeline-2.sstrace", Rank(2), 102873},
    {"groups", "groups.sstrace", {}, 18887},
    {"late_groups", "groups-3.sstrace", Rank(3), 66136},
    {"nsight", "nsight-pipeline-2", Rank(2), 103198},
    {"pytorch", "pytorch-ddp-2", Rank(2), 130000},
    {"released", "../version1/ddp.sstrace", Rank(2), 130000},
});

class RealJob : public testing::TestWithParam<RecordedJob> {};

TEST_P(RealJob, HasItsLateRankOnOneGpuAndOneClock) {
  const RecordedJob& truth = GetParam();
  const auto run = recordedJob(truth.file);
  EXPECT_NEAR(percentOf(run->analysis.loop.value().mean(), truth.own * kMicrosecond), 100, 3);
  EXPECT_EQ(run->trace.devices.size(), 1);
  EXPECT_LT(percentOf(run->summary().overlap, run->summary().busy), 5);
  ASSERT_EQ(run->analysis.ofJob.ranks.size(), 4);
  for (std::size_t rank = 0; rank < 4; ++rank) {
    EXPECT_NEAR(percentOf(run->analysis.ofJob.ranks[rank].late, 50 * kMillisecond),
                Rank(rank) == truth.late ? 100 : 0, 4);
    EXPECT_EQ(run->analysis.job->ranks[rank].correction, 0);
  }
  const Finding* const straggler = findingOf(run->analysis.findings, FindingKind::Straggler);
  ASSERT_EQ(straggler != nullptr, bool(truth.late));
  if (straggler != nullptr) {
    EXPECT_EQ(straggler->rank, truth.late);
    EXPECT_TRUE(straggler->straggling.isOfHost);
  }
  EXPECT_THAT(hangLines(*run), testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Each, RealJob, testing::ValuesIn(kRecordedJobs),
                         [](const auto& each) { return each.param.name; });

TEST(RealJobs, NameTheLineThatSleeps) {
  for (const std::string name : {"ddp-2", "fsdp-1", "pipeline-2", "groups-3", "moving"}) {
    const auto run = recordedJob(name + ".sstrace");
    const Finding& top = run->analysis.findings.at(0);
    EXPECT_EQ(top.kind, FindingKind::Straggler) << name;
    EXPECT_EQ(bool(top.rank), name != "moving") << name;
    EXPECT_EQ(placeOf(run->trace, siteFrameOf(run->trace, top.sites.at(0).stack)),
              "torch_jobs.py:34")
        << name;
  }
}

TEST(RealJobs, HaveTheSizesAndGroupsOfTheirCollectives) {
  const auto kindsIn = [](const std::string& name) {
    const auto run = recordedJob(name);
    std::vector<std::string> kinds;
    for (const JobFigures::Traffic& each : run->analysis.ofJob.traffic) {
      kinds.push_back(fmt::format("{} {} {}", nameOf(each.kind), each.groupSize, each.bytes));
    }
    return kinds;
  };
  EXPECT_THAT(kindsIn("groups.sstrace"),
              testing::UnorderedElementsAre("all_to_all 2 262144", "all_reduce 2 524288",
                                            "broadcast 4 524288"));
  for (const char* name : {"pipeline.sstrace", "nsight-pipeline-2"}) {
    EXPECT_THAT(kindsIn(name), testing::UnorderedElementsAre("send 2 131072", "receive 2 131072"));
  }
}

TEST(RealJobs, ThatHangNameTheAbsentRank) {
  EXPECT_THAT(hangLines(*recordedJob("hang-2.sstrace")),
              testing::ElementsAre(testing::HasSubstr("rank 2 never entered all-reduce 26")));
}

}  // namespace
}  // namespace streamscope::test
