// What the command line says of why work waited: explain, compare, and a run's expectations.

#include "core/1_base/json.h"
#include "core/3_trace/files/sstrace.h"
#include "core/6_experiment/lessons/lessons.h"
#include "tests/app/command_line.h"
#include "tests/support/trace_builder.h"

namespace streamscope::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

/// Two kernels of 2 ms, which take turns unless `apart` is set.
constexpr const char* kTurns = R"(params: {apart: false}
streams: {A: {non_blocking: $apart}}
steps:
  - kernel: {name: holder, stream: A, duration: 2ms}
  - kernel: {name: victim, duration: 2ms}
  - sync
)";

Nanos totalOf(const Json& timesByCause) {
  Nanos total = 0;
  for (const Json& time : timesByCause) {
    total += time.get<Nanos>();
  }
  return total;
}

class AnalysisCommands : public CommandLine {
 protected:
  std::string traceOf(const std::string& name, std::vector<std::string> arguments) {
    std::string file = folder / (name + ".sstrace");
    arguments.insert(arguments.begin(), {"run", "-o", file});
    EXPECT_EQ(streamscope(arguments).code, 0) << name;
    return file;
  }

  static Json jsonOf(std::vector<std::string> arguments) {
    arguments.emplace_back("--json");
    const Outcome result = streamscope(arguments);
    EXPECT_EQ(result.code, 0) << result.errors;
    return Json::parse(result.out);
  }

  /// Runs the kernels in turn, beside a variant "apart".
  Outcome runExpecting(const std::string& expectation) {
    const std::string text = std::string(kTurns) + "variants:\n  turns: {expect: [" + expectation +
                             "]}\n  apart: {set: {apart: true}}\n";
    return streamscope({"run", folder.with("expecting.yaml", text), "--variant", "turns"});
  }

  void expectHeld(const std::string& expectation) {
    const Outcome result = runExpecting(expectation);
    EXPECT_EQ(result.code, 0) << result.errors;
    EXPECT_THAT(result.out, HasSubstr("held    " + expectation));
  }

  void expectFailed(const std::string& expectation, const std::string& reason) {
    const Outcome result = runExpecting(expectation);
    EXPECT_EQ(result.code, 1) << result.errors;
    EXPECT_THAT(result.out, AllOf(HasSubstr("FAILED  " + expectation), HasSubstr(reason)));
  }

  std::string turns = folder.with("turns.yaml", kTurns);
  std::string slow = traceOf("slow", {turns});
  std::string fast = traceOf("fast", {turns, "--set", "apart=true"});
};

TEST_F(AnalysisCommands, ExplainSaysWhatWaitedWhatThatCostAndWhatToTry) {
  const Outcome result = streamscope({"explain", slow});
  EXPECT_EQ(result.code, 0);
  EXPECT_EQ(result.errors, "");
  EXPECT_THAT(result.out, AllOf(HasSubstr("simulated on"), HasSubstr("critical path"),
                                ContainsRegex("victim on [a-z ]+ waited 2[.0-9]* ms"),
                                ContainsRegex("default_stream: a fix could save [.0-9]+ ms"),
                                HasSubstr("try: Make 'A' non-blocking")));
  EXPECT_THAT(streamscope({"explain", slow, "--ops"}).out,
              ContainsRegex("1  victim [^\n]* default_stream \\(0\\)\n"));
  EXPECT_THAT(streamscope({"explain", fast}).out,
              AllOf(HasSubstr("no findings"), Not(HasSubstr("try:"))));
}

TEST_F(AnalysisCommands, ExplainGivesThePathAndTheFindingsAsJson) {
  const Json report = jsonOf({"explain", slow});
  EXPECT_EQ(report["critical_path"], Json({0, 1}));
  EXPECT_EQ(totalOf(report["critical_path_ns"]), report["summary"]["wall_ns"]);
  EXPECT_NEAR(report["critical_path_ns"]["default_stream"].get<double>(), 2e6, 1e5);
  ASSERT_EQ(report["findings"].size(), 1);
  const Json& finding = report["findings"][0];
  EXPECT_EQ(finding["id"], "default_stream");
  EXPECT_EQ(finding["matters"], true);
  EXPECT_EQ(finding["ops"], Json::array({1}));
  EXPECT_NEAR(finding["cost_ns"].get<double>(), 2e6, 1e5);
  EXPECT_FALSE(report.contains("ops"));
}

TEST_F(AnalysisCommands, AFixIsAScenarioThatRunsAsPredicted) {
  const Json report = jsonOf({"explain", slow});
  ASSERT_EQ(report["fixes"].size(), 1);
  const Json& fix = report["fixes"][0];
  EXPECT_EQ(fix["for"], "default_stream");
  EXPECT_EQ(fix["simulated_wall_ns"], report["summary"]["wall_ns"]);
  const Json fixed = jsonOf({"run", folder.with("fixed.yaml", fix["scenario"].get<std::string>())});
  EXPECT_EQ(fixed["summary"]["wall_ns"], fix["predicted_wall_ns"]);
  EXPECT_THAT(fixed["findings"], IsEmpty());
}

TEST_F(AnalysisCommands, ExplainListsTheCauseOfEachOperationAndOfTheHostsWaits) {
  const Json report = jsonOf({"explain", slow, "--ops"});
  ASSERT_EQ(report["ops"].size(), 2);
  EXPECT_EQ(report["ops"][0]["cause"], "launch");
  EXPECT_EQ(report["ops"][0]["blocker"], nullptr);
  const Json& victim = report["ops"][1];
  EXPECT_EQ(victim["cause"], "default_stream");
  EXPECT_EQ(victim["blocker"], 0);
  EXPECT_EQ(victim["evidence"], "rule");
  EXPECT_EQ(victim["waits"].front()["start_ns"], victim["issued_ns"]);
  EXPECT_EQ(victim["waits"].back()["end_ns"], victim["start_ns"]);
  ASSERT_THAT(report["host_waits"], Not(IsEmpty()));
  EXPECT_EQ(report["host_waits"][0]["cause"], "sync");
  EXPECT_EQ(report["host_waits"][0]["blocker"], 1);
}

TEST_F(AnalysisCommands, ThePathOfARecordingAndOfEveryLessonAddsUpToItsWallTime) {
  std::vector<std::string> traces{recording};
  for (const Lesson& lesson : listLessons()) {
    traces.push_back(traceOf(lesson.name, {lesson.name}));
  }
  ASSERT_GT(traces.size(), 1);
  for (const std::string& trace : traces) {
    const Json report = jsonOf({"explain", trace});
    EXPECT_EQ(totalOf(report["critical_path_ns"]), report["summary"]["wall_ns"]) << trace;
  }
}

TEST_F(AnalysisCommands, ExplainFailsOnlyOnTheFindingsNamed) {
  const Outcome found = streamscope({"explain", "--fail-on", "gpu_full,default_stream", slow});
  EXPECT_EQ(found.code, 1);
  EXPECT_EQ(found.errors, "failed: the trace has the finding default_stream\n");
  EXPECT_THAT(found.out, HasSubstr("critical path"));
  EXPECT_EQ(streamscope({"explain", slow, "--fail-on", "gpu_full"}).code, 0);
  EXPECT_EQ(streamscope({"explain", fast, "--fail-on", "default_stream"}).code, 0);
  expectOneError(streamscope({"explain", slow, "--fail-on", "default_steam"}), 2,
                 "did you mean 'default_stream'?");
}

TEST_F(AnalysisCommands, CompareSaysWhatChanged) {
  const Outcome result = streamscope({"compare", slow, fast});
  EXPECT_EQ(result.code, 0);
  EXPECT_EQ(result.errors, "");
  EXPECT_THAT(result.out,
              AllOf(StartsWith("before: "), HasSubstr("\nafter: "), HasSubstr("% less time"),
                    HasSubstr("gone  default_stream"), HasSubstr("1 of 2 operations changed"),
                    ContainsRegex("victim [^\n]* default_stream → launch\n")));
  EXPECT_THAT(streamscope({"compare", fast, slow}).out,
              AllOf(HasSubstr("% more time"), HasSubstr("new   default_stream")));
}

TEST_F(AnalysisCommands, CompareGivesEachFindingAndOperationAsJson) {
  const Json change = jsonOf({"compare", slow, fast});
  EXPECT_NEAR(change["slower_percent"].get<double>(), -50, 2);
  EXPECT_EQ(totalOf(change["after"]["critical_path_ns"]), change["after"]["wall_ns"]);
  ASSERT_EQ(change["findings"].size(), 1);
  EXPECT_EQ(change["findings"][0]["change"], "gone");
  EXPECT_EQ(change["findings"][0]["cost_after_ns"], nullptr);
  ASSERT_EQ(change["ops"].size(), 2);
  const Json& victim = change["ops"][1];
  EXPECT_EQ(victim["label"], "victim");
  EXPECT_EQ(victim["before"]["cause"], "default_stream");
  EXPECT_EQ(victim["after"]["cause"], "launch");
}

TEST_F(AnalysisCommands, CompareKeepsOperationsThatOnlyOneRunHas) {
  const Json change = jsonOf({"compare", slow, traceOf("other", {scenario})});
  std::vector<std::pair<bool, bool>> sides;
  for (const Json& op : change["ops"]) {
    sides.emplace_back(!op["before"].is_null(), !op["after"].is_null());
  }
  EXPECT_THAT(sides,
              ElementsAre(std::pair(true, false), std::pair(true, false), std::pair(false, true)));
}

TEST_F(AnalysisCommands, CompareFailsOnlyIfSlowerThanIsAllowed) {
  const Outcome slower = streamscope({"compare", fast, slow, "--fail-if-slower", "2.5%"});
  EXPECT_EQ(slower.code, 1);
  EXPECT_THAT(slower.errors, AllOf(StartsWith("failed: "), HasSubstr("2.5% is allowed")));
  EXPECT_THAT(slower.out, HasSubstr("% more time"));
  EXPECT_EQ(streamscope({"compare", fast, slow, "--fail-if-slower", "110"}).code, 0);
  EXPECT_EQ(streamscope({"compare", slow, fast, "--fail-if-slower", "0"}).code, 0);
  EXPECT_EQ(streamscope({"compare", slow, slow, "--fail-if-slower", "0"}).code, 0);
  EXPECT_EQ(streamscope({"compare", fast, slow}).code, 0);
}

TEST_F(AnalysisCommands, BadInputIsOneErrorAndExitCode2) {
  const std::string missing = folder / "none.sstrace";
  expectOneError(streamscope({"explain"}), 2, "TRACE");
  expectOneError(streamscope({"explain", missing}), 2, "No such file");
  expectOneError(streamscope({"explain", turns}), 2, "not a trace");
  expectOneError(streamscope({"explain", slow, "--profile", "h20"}), 2, "did you mean 'h200'?");
  expectOneError(streamscope({"compare", slow}), 2, "AFTER");
  expectOneError(streamscope({"compare", slow, missing}), 2, "none.sstrace");
  for (const char* percent : {"", "%", "-1", "5ms", "nan"}) {
    expectOneError(streamscope({"compare", slow, fast, "--fail-if-slower", percent}), 2,
                   "a percentage");
  }
}

TEST_F(AnalysisCommands, ARunExpectsACause) {
  expectHeld("cause: {victim: default_stream}");
  expectFailed("cause: {victim: copy_engine}", "its cause is default_stream");
  expectFailed("cause: {nobody: launch}", "no operation is labelled 'nobody'");
  expectFailed("cause: {victim: lanuch}", "did you mean 'launch'?");
}

TEST_F(AnalysisCommands, ARunExpectsAFindingOrNone) {
  expectHeld("finding: default_stream");
  expectHeld("no_finding: gpu_full");
  expectFailed("finding: gpu_full", "the analysis found none");
  expectFailed("no_finding: default_stream", "the analysis found one");
  expectFailed("no_finding: gpu_ful", "did you mean 'gpu_full'?");
}

TEST_F(AnalysisCommands, ARunExpectsToBeSlowerThanAnotherVariant) {
  expectHeld("slower_than: {variant: apart, by: 1.5}");
  expectFailed("slower_than: {variant: apart, by: 3}", "times as long");
  expectFailed("slower_than: {variant: turns, by: 1}", "1.00 times as long");
}

TEST_F(AnalysisCommands, OnlyPicturesTakeWaitsAndTheCriticalPath) {
  const std::vector<std::string> before = folder.list();
  for (const char* flag : {"--waits", "--critical-path"}) {
    for (const char* name : {"t.csv", "t.json", "t.sstrace", "t.cu"}) {
      expectOneError(streamscope({"export", slow, flag, "-o", folder / name}), 2,
                     "are for pictures");
    }
  }
  EXPECT_EQ(folder.list(), before);
}

TEST_F(CommandLine, ExplainNamesUnfinishedWorkHostTimeAndEachGpu) {
  TraceBuilder b;
  const DeviceId second =
      b.trace.devices.add({.name = b.trace.strings.intern("another"), .ordinal = 1});
  b.op(b.stream("A"), "brief", {kMillisecond, 2 * kMillisecond});
  b.trace.ops.add({.start = kMillisecond,
                   .end = 4 * kMillisecond,
                   .label = b.trace.strings.intern("spin"),
                   .stream = b.trace.streams.add({b.trace.strings.intern("B"), second}),
                   .ending = Ending::Unfinished});
  saveTrace(b.trace, folder / "hang.sstrace");
  EXPECT_THAT(streamscope({"explain", folder / "hang.sstrace"}).out,
              AllOf(HasSubstr("still running when the recording stopped"),
                    HasSubstr("  spin on B, after 3 ms\n"), HasSubstr("GPU 0\noverlap"),
                    HasSubstr("GPU 1\noverlap")));
  EXPECT_THAT(streamscope({"explain", recording}).out,
              AllOf(HasSubstr("%  host work and launches\n"), Not(HasSubstr("still running"))));
}

}  // namespace
}  // namespace streamscope::test
