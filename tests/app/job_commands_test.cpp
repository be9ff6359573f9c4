#include "core/1_base/json.h"
#include "core/7_session/run/launchers.h"
#include "tests/app/command_line.h"
#include "tests/support/made_up_job.h"

namespace streamscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class JobCommands : public CommandLine {
 protected:
  JobCommands() {
    MadeUpJob job(4);
    job[3].clockAhead = 250 * kMillisecond;
    job.train([&](int /*step*/) { job.work(2, 5000); });
    job.save(ranks);
  }

  static Json reportOf(const std::string& trace) {
    return Json::parse(streamscope({"explain", "--json", "--ops", trace}).out);
  }

  std::string ranks = folder / "job";
};

TEST_F(JobCommands, ExplainGivesRanksAndGatesOnAStraggler) {
  const Json report = reportOf(ranks);
  EXPECT_EQ(report["findings"][0]["id"], "straggler");
  EXPECT_EQ(report["findings"][0]["rank"], 2);
  EXPECT_NEAR(report["ranks"][2]["late_ns"], 5e6, 1e5);
  EXPECT_NEAR(report["ranks"][3]["clock_correction_ns"], -250e6, 2e4);
  EXPECT_EQ(std::ranges::count_if(report["ops"], [](const Json& op) { return op["rank"] == 2; }),
            120);
  const Outcome gated = streamscope({"explain", ranks, "--fail-on", "straggler"});
  EXPECT_EQ(gated.code, 1);
  EXPECT_THAT(gated.out, HasSubstr("straggler on rank 2: a fix could save 5"));
  EXPECT_THAT(gated.errors, HasSubstr("the times of rank 3 are corrected by 250 ms"));
}

TEST_F(JobCommands, ExportsKeepTheWholeAnalysis) {
  const Json original = reportOf(ranks);
  for (const char* name : {"job.sstrace", "job.json"}) {
    ASSERT_EQ(streamscope({"export", ranks, "-o", folder / name}).code, 0);
    const Json exported = reportOf(folder / name);
    for (const char* part : {"ranks", "collectives", "findings", "ops"}) {
      EXPECT_EQ(exported[part], original[part]) << name << " " << part;
    }
  }
  ASSERT_EQ(streamscope(
                {"export", ranks + "/rank3.json", ranks + "/rank2.json", "-o", folder / "job.csv"})
                .code,
            0);
  EXPECT_THAT(contentsOf(folder / "job.csv"), HasSubstr(",3,cudaLaunchKernel,stream_order,"));
}

TEST_F(JobCommands, OneRankAloneSaysWhatIsMissing) {
  EXPECT_THAT(streamscope({"explain", ranks + "/rank0.json"}).errors,
              HasSubstr("only 1 of the job's 4 ranks is here"));
  std::filesystem::create_directory(folder / "empty");
  expectOneError(streamscope({"explain", folder / "empty"}), 2, "a folder with no traces");
}

TEST(Launchers, ForwardOnlyWhatIsAdded) {
  const auto commandFor = [](std::vector<std::string> command) {
    return throughLaunchers({std::move(command), {"A=1", "B=2"}}).command;
  };
  EXPECT_THAT(commandFor({"srun", "-n", "2", "--export=NONE", "job", "--export=NONE"}),
              ElementsAre("srun", "-n", "2", "--export=A,B", "job", "--export=NONE"));
  EXPECT_THAT(commandFor({"sbatch", "--export", "HOME", "job"}),
              ElementsAre("sbatch", "--wait", "--export", "HOME,A,B", "job"));
  EXPECT_THAT(commandFor({"srun", "--export=ALL", "job"}),
              ElementsAre("srun", "--export=ALL", "job"));
  const ScopedVariable batch("SLURM_EXPORT_ENV", "NONE");
  EXPECT_THAT(throughLaunchers({{"./job.sh"}, {"A=1"}}).variables,
              testing::Contains("SLURM_EXPORT_ENV=A"));
}

}  // namespace
}  // namespace streamscope::test
