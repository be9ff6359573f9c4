// What can be done with a scenario and no GPU: simulate, check, sweep and export it.

#include "core/1_base/files.h"
#include "core/1_base/json.h"
#include "core/6_experiment/lessons/lessons.h"
#include "tests/app/command_line.h"

namespace streamscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* kFaulty = R"(params: {cold: false, stream: A, size: 1MB, memory: pinned}
streams: {A: {non_blocking: true}, B: {non_blocking: true}}
buffers: {h: {memory: $memory, size: $size}, d: {memory: device, size: $size}}
steps:
  - timer: {name: up, bytes: $size, steps: [copy: {from: h, to: d, stream: B}, sync]}
  - kernel: {name: waiter, stream: A, duration: 10us, awaits: go, writes: [d]}
  - kernel: {name: partner, stream: B, signals: go, cold: $cold}
  - memset: {to: d, stream: $stream}
variants:
  fine: {expect: [no_problem: race]}
  racing: {set: {stream: B}}
  stuck: {set: {cold: true}}
  knowingly: {set: {cold: true}, expect: [problem: deadlock]}
)";

TEST_F(CommandLine, EveryLessonRunsInTheSimulatorWithExitCodeZero) {
  for (const Lesson& lesson : listLessons()) {
    for (const std::string& variant : lesson.variants) {
      const Outcome result =
          streamscope({"run", lesson.name, "--variant", variant, "--backend", "sim"});
      EXPECT_EQ(result.code, 0) << result.out << result.errors;
    }
  }
}

TEST_F(CommandLine, TheProfileIsTheOptionsOrTheScenariosOrTheDefault) {
  const auto device = [](const std::vector<std::string>& arguments) {
    return Json::parse(streamscope(arguments).out)["source"]["device"];
  };
  ASSERT_FALSE(folder.with("mine.profile", "name: Mine").empty());
  const std::string own = folder.with("own.yaml", "profile: mine.profile\nsteps: []");
  EXPECT_EQ(device({"run", scenario, "--json"}), "NVIDIA H200");
  EXPECT_EQ(device({"run", own, "--json"}), "Mine (not measured)");
  EXPECT_EQ(device({"run", own, "--json", "--profile", "one-queue"}),
            "Teaching GPU with one queue (not measured)");
  expectOneError(streamscope({"run", scenario, "--profile", "h20"}), 2, "did you mean 'h200'?");
  EXPECT_EQ(Json::parse(streamscope({"profiles", "--json"}).out)[2]["measured"], true);
}

TEST_F(CommandLine, CheckExitsWith1AndTheAgreedNames) {
  const std::string file = folder.with("faulty.yaml", kFaulty);
  EXPECT_EQ(streamscope({"check", file}).out, "no problems\n");
  const Outcome result = streamscope({"check", "--variant", "racing", file, "--json"});
  EXPECT_EQ(result.code, 1);
  const Json problem = Json::parse(result.out)["problems"][0];
  EXPECT_EQ(problem["id"], "race");
  EXPECT_EQ(problem["labels"], Json({"waiter", "memset"}));
  EXPECT_EQ(problem["lines"], Json({6, 8}));
  EXPECT_THAT(problem["message"].get<std::string>() + problem["fix"].get<std::string>(),
              HasSubstr("between them.Record an event"));
}

TEST_F(CommandLine, ARunSaysItsProblemsAndFailsOnlyIfTheyWereAskedAbout) {
  const std::string file = folder.with("faulty.yaml", kFaulty);
  const Outcome racing = streamscope({"run", file, "--variant", "racing", "--json"});
  EXPECT_EQ(racing.code, 0);
  EXPECT_THAT(racing.errors, StartsWith("race: 'waiter' (line 6)"));
  EXPECT_GT(Json::parse(racing.out)["timers"][0]["gb_per_s"], 10);
  EXPECT_EQ(streamscope({"run", file, "--set", "stream=B"}).code, 1);
}

TEST_F(CommandLine, ADeadlockGoesToTheGpuOnlyByForce) {
  const std::string file = folder.with("faulty.yaml", kFaulty);
  const FakeWorker worker(recording);
  const Outcome automatic = streamscope({"run", file, "--variant", "stuck"});
  EXPECT_EQ(automatic.code, 1);
  EXPECT_THAT(automatic.out, HasSubstr("simulated on"));
  const Outcome refused = streamscope({"run", file, "--variant", "stuck", "--backend", "gpu"});
  EXPECT_EQ(refused.code, 1);
  EXPECT_THAT(refused.out + refused.errors, AllOf(StartsWith("deadlock: "), HasSubstr("--force")));
  EXPECT_THAT(streamscope({"run", file, "--variant", "stuck", "--force"}).out,
              HasSubstr("measured on"));
  EXPECT_EQ(streamscope({"run", file, "--variant", "knowingly"}).code, 0);
}

TEST_F(CommandLine, UnsuitedGpuOffersTheSimulator) {
  const FakeWorker worker("have-one-gpu");
  expectOneError(streamscope({"run", scenario}), 3, "--backend sim");
}

TEST_F(CommandLine, ASweepIsATableJsonCsvOrAPlot) {
  const auto sweep = [file =
                          folder.with("faulty.yaml", kFaulty)](std::vector<std::string> options) {
    options.insert(options.begin(), {"sweep", "--vary", "size=1MB,$(max(1, 8) * 1MB)", file});
    return streamscope(options);
  };
  EXPECT_THAT(sweep({"--vary", "cold=false,true"}).out,
              AllOf(HasSubstr("simulated on"), HasSubstr(" GB/s"), HasSubstr("-  deadlock")));
  const Json points =
      Json::parse(sweep({"--vary", "memory=pinned,pageable", "--json"}).out)["points"];
  ASSERT_EQ(points.size(), 4);
  EXPECT_EQ(points[2]["set"], Json({{"size", "1MB"}, {"memory", "pageable"}}));
  EXPECT_GT(points[1]["timers"][0]["gb_per_s"], points[3]["timers"][0]["gb_per_s"]);

  EXPECT_EQ(sweep({"-o", folder / "s.csv"}).code, 0);
  EXPECT_THAT(
      contentsOf(folder / "s.csv"),
      StartsWith("size,wall_ns,up.elapsed_ns,up.gb_per_s,problems,source,device_name\n1MB,"));
  if (isPresent(installation::desktopProgram())) {
    EXPECT_EQ(sweep({"-o", folder / "s.svg"}).code, 0);
    EXPECT_THAT(contentsOf(folder / "s.svg"),
                AllOf(HasSubstr("up speed (GB/s)"), HasSubstr("simulated on NVIDIA H200")));
    EXPECT_THAT(sweep({"-o", folder / "s.svg", "--plot", "wall"}).errors,
                HasSubstr("no figure called 'wall'"));
  }
  expectOneError(sweep({"--vary", "memory=pinned,paged"}), 2, "with size=1MB and memory=paged");
  expectOneError(sweep({"--vary", "memory"}), 2, "PARAMETER=A,B,C");
  expectOneError(sweep({"--vary", "size=1"}), 2, "varied twice");
  expectOneError(sweep({"-o", folder / "s.yaml"}), 2, "must end in csv");
}

TEST_F(CommandLine, CudaSourceComesFromAScenarioALessonOrATrace) {
  EXPECT_EQ(
      streamscope({"export", "callback-puzzle", "--set", "iterations=7", "-o", folder / "a.cu"})
          .code,
      0);
  EXPECT_THAT(contentsOf(folder / "a.cu"), HasSubstr("j < 7;"));
  EXPECT_EQ(streamscope({"export", recording, "-o", folder / "b.CU"}).code, 0);
  EXPECT_THAT(contentsOf(folder / "b.CU"), HasSubstr("cudaStreamAddCallback("));
  expectOneError(streamscope({"export", recording, "--set", "a=1", "-o", folder / "t.csv"}), 2,
                 "are for exporting a scenario");
}

TEST_F(CommandLine, CalibratingNeedsAGpuAndReplacesNothingButAProfile) {
  expectOneError(streamscope({"calibrate", "-o", scenario}), 2, "is not a profile");
  EXPECT_EQ(streamscope({"calibrate", "-o", folder / "gpu.yaml"}).code, 3);
  EXPECT_THAT(folder.list(), testing::ElementsAre("mine.yaml"));
}

}  // namespace
}  // namespace streamscope::test
