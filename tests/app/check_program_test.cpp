#include "core/1_base/files.h"
#include "core/1_base/json.h"
#include "core/4_ingest/open_trace.h"
#include "core/7_session/run/sanitizer_api.h"
#include "tests/app/command_line.h"

namespace streamscope::test {
namespace {

using testing::HasSubstr;

class CheckProgram : public CommandLine {
 protected:
  void SetUp() override {
    if (!isPresent(installation::watcher()) || findSanitizerApi().empty()) {
      GTEST_SKIP() << "needs a build with the Sanitizer API";
    }
  }

  Folder results;
  std::string report = results / "report.json";
};

TEST_F(CheckProgram, OneThatNeverStartsCudaDoesNotPassAsClean) {
  const Outcome result = streamscope({"check", "--report", report, "--", "sh", "-c",
                                      R"(printf '%s|' "$@")", "sh", "--json", "[1,2]", "--"});
  EXPECT_EQ(result.code, 3);
  EXPECT_EQ(result.out, "--json|[1,2]|--|");
  EXPECT_THAT(result.errors, HasSubstr("nothing was checked"));
  EXPECT_EQ(Json::parse(contentsOf(report))["complete"], false);
  EXPECT_THAT(results.list(), testing::ElementsAre("report.json"));
}

TEST_F(CheckProgram, TheProgramsFailureIsNotTakenForARace) {
  const Outcome result = streamscope({"check", "--", "sh", "-c", "exit 1"});
  EXPECT_EQ(result.code, 3);
  EXPECT_THAT(result.errors, HasSubstr("sh ended with exit code 1"));
}

TEST_F(CheckProgram, ItsResultsStayIfTheyCannotBeSaved) {
  const Outcome result = streamscope({"check", "--report", report, "--", "mkdir", report});
  EXPECT_THAT(result.errors, HasSubstr("The results are in"));
  EXPECT_THAT(results.list(), testing::Contains(HasSubstr(".parts-")));
}

TEST_F(CheckProgram, ItsTraceSaysThatItsTimesAreNotThoseOfAPlainRun) {
  EXPECT_EQ(streamscope({"check", "-o", results / "run.sstrace", "--", "true"}).code, 3);
  EXPECT_TRUE(openTrace(results / "run.sstrace").info.has(WarningKind::Checked));
}

TEST_F(CheckProgram, SlipsAreRefusedBeforeItRuns) {
  const std::string script = results.with("train.py", "print(1)\n");
  expectOneError(streamscope({"check", "--report", script, "--", "cat", script}), 2,
                 "--report names the input itself");
  expectOneError(streamscope({"check", "-o", report, "--", "true"}), 2, "-o writes a trace");
  expectOneError(streamscope({"check", "--json", "--", "true"}), 2,
                 "--json is only for the check of a scenario");
  expectOneError(streamscope({"check", scenario, "--report", report}), 2,
                 "--report is only for the check of a program");
  expectOneError(streamscope({"check", "--"}), 2, "SCENARIO is required");
  const ScopedVariable missing("STREAMSCOPE_SANITIZER_API", results / "none.so");
  expectOneError(streamscope({"check", "--", "true"}), exitCode(Fault::NoGpu),
                 "libsanitizer-public.so");
  EXPECT_THAT(results.list(), testing::ElementsAre("train.py"));
}

TEST_F(CommandLine, AScenarioOrALessonAfterTwoDashesIsStillChecked) {
  EXPECT_EQ(streamscope({"check", "--", scenario}).out, "no problems\n");
  EXPECT_EQ(streamscope({"check", "--json", "--", "missing-event"}).code, 1);
}

TEST_F(CommandLine, ACheckedTraceExplainsItsRaceAndMakesAScenarioOfIt) {
  const std::string checked = dataFile("recorded/checked.sstrace");
  EXPECT_THAT(streamscope({"explain", checked}).out, HasSubstr("cuda_races.cu:151"));
  ASSERT_EQ(streamscope({"export", checked, "-o", folder / "race.yaml"}).code, 0);
  EXPECT_EQ(streamscope({"check", folder / "race.yaml"}).code, 1);
  EXPECT_EQ(streamscope({"check", folder / "race.yaml", "--variant", "fixed"}).code, 0);
}

}  // namespace
}  // namespace streamscope::test
