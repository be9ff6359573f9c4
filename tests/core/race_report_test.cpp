#include <gmock/gmock.h>

#include "core/1_base/json.h"
#include "core/3_trace/excerpt.h"
#include "core/4_ingest/open_trace.h"
#include "core/4_scenario/check/check.h"
#include "core/4_scenario/document/parse.h"
#include "core/4_scenario/expand/expand.h"
#include "core/6_experiment/export/export.h"
#include "core/6_experiment/replica/race_scenario.h"
#include "core/7_session/report/json_report.h"
#include "core/7_session/report/text_report.h"
#include "tests/support/support.h"

namespace streamscope::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::SizeIs;

class RaceReport : public testing::Test {
 protected:
  [[nodiscard]] std::string fixFor(Toolkit toolkit) const {
    return racesOf(trace, toolkit).at(0).fix;
  }

  [[nodiscard]] std::size_t racesInScenario(const std::string& variant) const {
    const Scenario scenario =
        parseScenario(scenarioOfRaces(trace, racesOf(trace, Toolkit::Cuda)), "races");
    return findProblems(scenario, expand(scenario, {variant}), {}).size();
  }

  Trace trace = openTrace(dataFile("recorded/checked.sstrace"));
  Race race = trace.races[RaceId(0)];
};

TEST_F(RaceReport, NamesBothLinesTheBytesAndTheMissingWait) {
  const AnalysedTrace run(trace);
  const Json report = Json::parse(jsonCheck(trace, run.analysis.races));
  EXPECT_EQ(report["complete"], true);
  EXPECT_EQ(report["kernels"],
            Json::parse(R"({"instrumented": 2, "by_arguments": 0, "unknown": 0})"));
  ASSERT_THAT(report["problems"], SizeIs(1));
  const Json& problem = report["problems"][0];
  EXPECT_EQ(problem["certain"], true);
  EXPECT_EQ(problem["bytes"], 65536);
  EXPECT_EQ(problem["sites"][0]["line"], 146);
  EXPECT_EQ(problem["sites"][1]["line"], 151);
  EXPECT_THAT(problem["fix"].get<std::string>(),
              HasSubstr("cudaStreamWaitEvent before cuda_races.cu:151"));
  EXPECT_EQ(trace.ops[race.secondOp].label, race.secondLabel);
  EXPECT_THAT(run.analysis.findings, testing::IsEmpty());
}

TEST_F(RaceReport, SpeaksInTheProgramsTerms) {
  EXPECT_THAT(fixFor(Toolkit::PyTorch),
              AllOf(HasSubstr("wait_stream"), testing::Not(HasSubstr("record_stream"))));
  EXPECT_THAT(fixFor(Toolkit::CuPy), HasSubstr("wait_event"));
  trace.races.set<&Race::secondTouch>(RaceId(0), Touch::Write);
  EXPECT_THAT(fixFor(Toolkit::PyTorch), HasSubstr("record_stream"));
  trace.races.set<&Race::kind>(RaceId(0), RaceKind::DependentLaunch);
  EXPECT_THAT(fixFor(Toolkit::Cuda), HasSubstr("cudaGridDependencySynchronize"));
}

TEST_F(RaceReport, NamesANodeButAsksForTheWaitAtItsGraphsLaunch) {
  trace.races.set<&Race::secondNodeStack>(RaceId(0), race.firstStack);
  const ReportedRace reported = racesOf(trace, Toolkit::Cuda).at(0);
  EXPECT_THAT(reported.message,
              HasSubstr("'add' from cuda_races.cu:146 in the graph launched at cuda_races.cu:151"));
  EXPECT_THAT(reported.fix, HasSubstr("cudaStreamWaitEvent before cuda_races.cu:151"));
}

TEST_F(RaceReport, LeavesOutPyTorchsOwnPreparationOfACapture) {
  const auto racesFrom = [&](std::string_view function) {
    trace.races.set<&Race::firstStack>(
        RaceId(0), trace.frames.add({.function = trace.strings.intern(function),
                                     .file = trace.strings.intern("lib/torch/cuda/graphs.py"),
                                     .caller = race.firstStack}));
    return racesOf(trace, Toolkit::PyTorch).size();
  };
  EXPECT_EQ(racesFrom("capture_begin"), 0);
  EXPECT_EQ(racesFrom("replay"), 1);
}

TEST_F(RaceReport, FoldsTheSameLinesInEitherOrder) {
  std::swap(race.firstStack, race.secondStack);
  race.basis = Basis::Inferred;
  race.count = 4;
  trace.races.add(race);
  const std::vector<ReportedRace> races = racesOf(trace, Toolkit::Cuda);
  ASSERT_THAT(races, SizeIs(1));
  EXPECT_TRUE(races[0].isCertain());
  EXPECT_THAT(races[0].message, HasSubstr("5 times"));
  EXPECT_THAT(races[0].fix, HasSubstr("the other way round"));
}

TEST_F(RaceReport, AnUnknownKernelNeverPassesAsClean) {
  EXPECT_EQ(checkLines(trace, {}).back(), "no races");
  trace.checkedKernels.add({trace.strings.intern("hidden"), Coverage::Unknown, 3});
  EXPECT_THAT(checkLines(trace, {}), AllOf(Contains("not checked: 3 launches of 'hidden'"),
                                           Contains(HasSubstr("not all was checked"))));
  EXPECT_EQ(Json::parse(jsonCheck(trace, {}))["complete"], false);
}

TEST_F(RaceReport, SurvivesExportsAndGoesWithItsOperations) {
  const Folder folder;
  exportData(trace, std::nullopt, folder / "run.json");
  EXPECT_EQ(dump(openTrace(folder / "run.json")), dump(trace));
  EXPECT_EQ(excerpt(trace, extentOf(trace)).trace.races.size(), 1);
  EXPECT_EQ(excerpt(trace, {0, trace.ops[race.firstOp].start - kMillisecond}).trace.races.size(),
            0);
}

TEST_F(RaceReport, ItsScenarioRacesUntilItWaitsWhateverTheOperations) {
  using Side = std::pair<std::string_view, Touch>;
  const std::vector<Side> onGpu{{"fill$#", Touch::Write},  {"upload", Touch::Write},
                                {"download", Touch::Read}, {"copy", Touch::Read},
                                {"memset", Touch::Write},  {"free", Touch::Free}};
  const std::vector<Side> onHost{
      {"sum", Touch::Update}, {"upload", Touch::Read}, {"download", Touch::Write}};
  for (const std::vector<Side>& sides : {onGpu, onHost}) {
    for (std::size_t pair = 0; pair < sides.size() * sides.size(); ++pair) {
      const auto [first, firstTouch] = sides[pair / sides.size()];
      const auto [second, secondTouch] = sides[pair % sides.size()];
      for (const RaceKind kind :
           {RaceKind::BetweenStreams, RaceKind::WithinGraph, RaceKind::DependentLaunch}) {
        Race each = race;
        std::tie(each.firstLabel, each.firstTouch, each.secondLabel, each.secondTouch) = std::tuple(
            trace.strings.intern(first), firstTouch, trace.strings.intern(second), secondTouch);
        each.kind = kind;
        each.secondStream = kind == RaceKind::BetweenStreams ? race.secondStream : race.firstStream;
        trace.races.set(RaceId(0), each);
        ASSERT_EQ(racesInScenario("racy"),
                  firstTouch == Touch::Read && secondTouch == Touch::Read ? 0 : 1)
            << first << ", " << second;
        ASSERT_EQ(racesInScenario("fixed"), 0) << first << ", " << second;
      }
    }
  }
}

TEST(SyncAdvice, PointsToTheCheckOnlyForAProgram) {
  const Finding sync{.kind = FindingKind::SyncStall};
  const Trace program = openTrace(dataFile("recorded/tour.sstrace"));
  EXPECT_THAT(adviceFor(sync, program, Toolkit::PyTorch), HasSubstr("check -- PROGRAM"));
  EXPECT_THAT(adviceFor(sync, everyStep(), Toolkit::Cuda), testing::Not(HasSubstr("check --")));
}

}  // namespace
}  // namespace streamscope::test
