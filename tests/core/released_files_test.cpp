// The files in data/version1 were written by release 0.1.0, or for programs by 0.2.0, and every
// later release must open them whole. Never write them anew, or change what is expected of them.

#include <set>
#include <sstream>

#include <gmock/gmock.h>

#include "core/4_analysis/figures/summary.h"
#include "core/4_ingest/open_trace.h"
#include "core/4_scenario/document/parse.h"
#include "core/4_scenario/expand/expand.h"
#include "core/4_scenario/profile/profile_file.h"
#include "core/4_scenario/sim/simulate.h"
#include "tests/support/causes.h"
#include "tests/support/support.h"

namespace streamscope::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

std::string released(const std::string& name) {
  return dataFile("version1/" + name);
}

auto countsOf(const Trace& trace) {
  const Summary summary = summarise(trace);
  return std::vector<std::size_t>{summary.kernels, summary.copies, summary.memsets,
                                  summary.callbacks, summary.streams};
}

TEST(ReleasedFiles, TheTraceOfARunOpensInBothFormats) {
  const Trace trace = openTrace(released("run.sstrace"));
  EXPECT_THAT(countsOf(trace), testing::ElementsAre(10, 5, 1, 2, 5));
  EXPECT_EQ(extentOf(trace).duration(), 4'055'353);
  EXPECT_EQ(summarise(trace).overlap, 1'153'978);
  EXPECT_THAT(textsOf(trace.info.warnings), testing::IsEmpty());
  const Trace fromJson = openTrace(released("run.json.gz"));
  EXPECT_EQ(dump(fromJson), dump(trace));
  EXPECT_EQ(fromJson.info, trace.info);
}

TEST(ReleasedFiles, TheTraceOfAProgramOpens) {
  const Trace trace = openTrace(released("program.sstrace"));
  EXPECT_THAT(countsOf(trace), testing::ElementsAre(2, 1, 1, 0, 2));
  EXPECT_EQ(summarise(trace).busy, 2'398'500);
  EXPECT_EQ(trace.strings[trace.processes[ProcessId(0)].name], "python, rank 1");
  EXPECT_EQ(trace.ranges.size(), 2);
  EXPECT_EQ(trace.marks.size(), 2);
  EXPECT_THAT(textsOf(trace.info.warnings), Not(Contains(HasSubstr("could be read"))));
}

TEST(ReleasedFiles, TheWorkWithinConditionalNodesGetsItsLaunches) {
  const Trace trace = openTrace(released("graphConditionalNodes.sstrace"));
  EXPECT_EQ(trace.ops.size(), 71);
  EXPECT_EQ(summarise(trace).busy, 1'332'766);
  EXPECT_THAT(causesIn(trace), Not(HasSubstr("unknown")));
  for (const Wait wait : analyse(trace).waits.ofCalls) {
    EXPECT_NE(wait.cause, Cause::Unknown);
  }
}

TEST(ReleasedFiles, AGraphThatBlocksForPageableMemoryIsNoBlockingLaunch) {
  const Trace trace = openTrace(released("simpleCudaGraphs.sstrace"));
  EXPECT_EQ(trace.ops.size(), 78);
  EXPECT_THAT(causesIn(trace), Not(HasSubstr("unknown")));
  EXPECT_THAT(findingsIn(trace), Not(Contains(FindingKind::LaunchBlocking)));
}

TEST(ReleasedFiles, TheScenarioStillMakesTheWorkThatItMadeThen) {
  const Program program = expand({.text = readScenarioText(released("scenario.yaml"))});
  const Trace now = simulate(program, loadProfile(released("profile.yaml"))).trace;
  const Trace then = openTrace(released("run.sstrace"));
  ASSERT_EQ(countsOf(now), countsOf(then));
  const auto workOf = [](const Trace& trace) {
    std::multiset<std::tuple<std::string_view, OpKind, Bytes, StepId>> work;
    for (const OpId id : trace.ops.ids()) {
      const Op each = trace.ops[id];
      work.emplace(trace.strings[each.label], each.kind, each.bytes, trace.stepOf(each.call));
    }
    return work;
  };
  EXPECT_EQ(workOf(now), workOf(then));
}

TEST(ReleasedFiles, TheProfileKeepsEveryFigure) {
  const std::string now = printProfile(loadProfile(released("profile.yaml")));
  std::istringstream then(contentsOf(released("profile.yaml")));
  int lines = 0;
  for (std::string line; std::getline(then, line); ++lines) {
    EXPECT_THAT(now, HasSubstr(line.starts_with("version") ? "" : line.substr(0, line.find('#'))));
  }
  EXPECT_EQ(lines, 67);
}

}  // namespace
}  // namespace streamscope::test
