#include "tests/app/command_line.h"

#include <algorithm>

#include <gmock/gmock.h>

#include "core/1_base/files.h"
#include "core/1_base/installation.h"
#include "core/1_base/json.h"
#include "core/4_ingest/open_trace.h"

namespace streamscope::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

TEST_F(CommandLine, WithNoGpuARunIsSimulatedAndSaysSo) {
  const Outcome result = streamscope({"run", "--variant", "one-stream", "chunked-pipeline"});
  EXPECT_EQ(result.code, 0);
  EXPECT_THAT(result.errors, AllOf(HasSubstr("This is simulated"),
                                   HasSubstr("In a recording, measured on NVIDIA")));
  EXPECT_THAT(result.out, AllOf(HasSubstr("simulated on NVIDIA H200"), Not(HasSubstr("measured")),
                                HasSubstr("6 kernels and 12 copies on 1 stream"),
                                HasSubstr("\ns0           ▓"), Not(HasSubstr("\x1B"))));
}

TEST_F(CommandLine, TheJsonReportHasTheAgreedNames) {
  const FakeWorker worker(recording);
  Json report = Json::parse(streamscope({"run", scenario, "--json", "--ops"}).out);
  EXPECT_EQ(report["source"]["kind"], "measured");
  EXPECT_FALSE(report["source"].contains("recording"));
  EXPECT_EQ(report["summary"]["copies"], 5);
  EXPECT_EQ(report["summary"]["callbacks"], 2);
  EXPECT_EQ(report["summary"]["wall_ns"], 5'167'742);
  EXPECT_EQ(report["runs"]["median_ns"], 5'167'742);
  EXPECT_EQ(report["summary"]["overlap_ns"], 8992);
  EXPECT_EQ(report["ops"][1]["label"], "work");
  EXPECT_EQ(report["ops"][1]["stream"], "B");
  EXPECT_EQ(report["ops"][1]["end_ns"], op(everyStep(), "work").end);
}

TEST_F(CommandLine, SetDoesNotSwallowTheScenario) {
  const Outcome result = streamscope({"run", "--set", "lanes=3", "chunked-pipeline", "--json"});
  EXPECT_EQ(Json::parse(result.out)["summary"]["streams"], 3);
}

TEST_F(CommandLine, AFailedExpectationIsExitCode1) {
  const FakeWorker worker(recording);
  const Outcome result = streamscope(
      {"run",
       folder.with("e.yaml", "steps: []\nvariants: {v: {expect: [overlap: [work, on default]]}}")});
  EXPECT_EQ(result.code, 1);
  EXPECT_THAT(result.out, HasSubstr("FAILED  overlap: [work, on default]"));
}

TEST_F(CommandLine, BadInputIsExitCode2) {
  expectOneError(streamscope({"run", folder.with("bad.yaml", "steps: [kernal]")}), 2,
                 "bad.yaml:1:9:");
  expectOneError(streamscope({"run", "chunked-pipline"}), 2, "did you mean 'chunked-pipeline'?");
  expectOneError(streamscope({"run", folder / "none.yaml"}), 2, "No such file");
  expectOneError(streamscope({"run", recording}), 2, "is a trace, not a scenario");
  expectOneError(streamscope({"run", scenario, "--timeout", "5"}), 2, "has no unit");
  expectOneError(streamscope({"run", scenario, "--runs", "0"}), 2, "--runs");
  expectOneError(streamscope({"run", scenario, "-o", scenario}), 2, "-o writes a trace");
  expectOneError(streamscope({"run", scenario, "-o", folder / "no/t.sstrace"}), 2, "cannot write");
  expectOneError(streamscope({"export", recording, "-o", folder / "t.bmp"}), 2, "must end in png");
  expectOneError(streamscope({"export", recording, "-o", folder / "t.csv", "--from", "1s"}), 2,
                 "ends at");
  expectOneError(streamscope({"exprot", recording}), 2, "did you mean 'export'?");
}

TEST_F(CommandLine, EachFailureOfTheMachineIsOneMessageAndLosesNothing) {
  const std::string before = contentsOf(scenario);
  const std::string earlier = folder.with("earlier.sstrace", "an earlier result");
  expectOneError(streamscope({"run", "chunked-pipeline", "--backend", "gpu"}), 3, "");
  for (const auto& [behaviour, message] :
       {std::pair("be-killed", "was killed"), std::pair("run-out-of-memory", "out of memory")}) {
    const FakeWorker worker(behaviour);
    expectOneError(streamscope({"run", scenario, "-o", earlier}), 3, message);
  }
  const FakeWorker worker(recording);
  const Outcome full = streamscope({"run", scenario, "-o", folder.onFullDisk("full.sstrace")});
  expectOneError(full, 3, "the disk is full");
  EXPECT_THAT(full.out, HasSubstr("wall 5.17 ms"));

  EXPECT_EQ(contentsOf(scenario), before);
  EXPECT_EQ(contentsOf(earlier), "an earlier result");
  EXPECT_THAT(folder.list(), ElementsAre("earlier.sstrace", "full.sstrace", "mine.yaml"));
}

TEST_F(CommandLine, ARunIsSavedAndExportedInPart) {
  ASSERT_EQ(streamscope({"run", "chunked-pipeline", "-o", folder / "t.sstrace"}).code, 0);
  ASSERT_EQ(
      streamscope({"export", folder / "t.sstrace", "-o", folder / "t.json", "--to", "300us"}).code,
      0);
  const Trace part = openTrace(folder / "t.json");
  EXPECT_EQ(part.ops.size(), 1);
  EXPECT_EQ(op(part, "upload0").bytes, 32 << 20);
}

TEST_F(CommandLine, PicturesNeedNoDisplay) {
  if (!isPresent(installation::desktopProgram())) {
    GTEST_SKIP() << "this build has no desktop program";
  }
  const auto picture = [&](const std::string& name, std::vector<std::string> options = {}) {
    options.insert(options.begin(), {"export", recording, "-o", folder / name});
    const Outcome result = streamscope(options);
    EXPECT_EQ(result.errors, "");
    return contentsOf(folder / name);
  };
  EXPECT_THAT(picture("a b.png"), StartsWith("\x89PNG"));
  EXPECT_THAT(picture("t.pdf"),
              AllOf(StartsWith("%PDF"), HasSubstr("/Font"), Not(HasSubstr("/Subtype /Image"))));
  EXPECT_THAT(picture("t.svg"),
              AllOf(HasSubstr(">managed up · 1.4 ms</text>"),
                    HasSubstr(">measured on NVIDIA H200</text>"), Not(HasSubstr("<image"))));
  EXPECT_THAT(picture("part.svg", {"--from", "4.1ms"}),
              AllOf(HasSubstr(">pageable down"), Not(HasSubstr(">managed up"))));
  EXPECT_THAT(picture("waits.svg", {"--waits"}),
              AllOf(HasSubstr(">wait: event<"), Not(HasSubstr(">critical path<"))));
  EXPECT_THAT(picture("path.svg", {"--critical-path"}),
              AllOf(HasSubstr(">critical path<"), Not(HasSubstr(">wait: "))));
  expectOneError(streamscope({"export", recording, "-o", folder.onFullDisk("f.png")}), 3,
                 "disk is full");
}

TEST_F(CommandLine, DoctorTellsAMissingLibraryFromAMissingDriver) {
  const FakeWorker worker("lack-a-library");
  EXPECT_THAT(streamscope({"doctor"}).out, testing::HasSubstr("missing  CUPTI"));
}

TEST_F(CommandLine, ListsTheLessons) {
  Json lessons = Json::parse(streamscope({"lessons", "--json"}).out);
  EXPECT_EQ(lessons[4]["name"], "chunked-pipeline");
  EXPECT_EQ(lessons[4]["title"], "The chunked pipeline");
  EXPECT_EQ(lessons[4]["chapter"], "Basics");
  EXPECT_EQ(lessons[4]["variants"][1], "one-stream");
  EXPECT_EQ(Json::parse(streamscope({"lessons", folder / "", "--json"}).out)[0]["name"], "mine");
}

TEST_F(CommandLine, WithNoDisplayItSaysWhatToDo) {
  expectOneError(streamscope({}), 3, "try 'streamscope run");
  EXPECT_THAT(streamscope({"doctor"}).out,
              AllOf(HasSubstr("missing  display"), HasSubstr("ok       lessons")));
}

}  // namespace
}  // namespace streamscope::test
