#include <gmock/gmock.h>

#include "core/4_scenario/document/parse.h"
#include "core/4_scenario/expand/expand.h"
#include "core/4_scenario/profile/profile_file.h"
#include "core/4_scenario/sim/simulate.h"
#include "core/6_experiment/fix/fix.h"
#include "core/6_experiment/lessons/lessons.h"
#include "tests/support/simulation.h"
#include "tests/support/support.h"

// Batches and graph updates, and the mistakes and the fixes of all the newer features.
namespace streamscope::test {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

std::string withNewerNames(std::string_view steps) {
  return fmt::format(R"(streams: {{A: {{}}, B: {{}}, green: {{sms: 8}}}}
buffers: {{h: {{memory: pinned, size: 1MiB}}, p: {{memory: pageable, size: 1MiB}}, d: {{memory: device, size: 1MiB}}, t: {{memory: device, size: 1MiB, cached: true}}}}
steps: [{}])",
                     steps);
}

TEST(NewerSteps, TheSampleIsSoundAndKeepsTheGuaranteedOrder) {
  const std::string scenario = contentsOf(dataFile("newer-features.yaml"));
  EXPECT_THAT(problemsOf(scenario), IsEmpty());
  EXPECT_EQ(breachOfOrder(expand({"", scenario}), simulated(scenario)), "");
}

TEST(NewerSteps, MistakesSayWhatIsWrong) {
  for (const auto& [steps, message] : std::vector<std::pair<std::string, std::string>>{
           {"kernel: {blocks: 6, cluster: 4}", "must divide the number of blocks, 6"},
           {"kernel: {blocks: 4, cluster: 4, cooperative: true}", "cannot go with 'cluster'"},
           {"kernel: {duration: 1us, trigger: 2us}", "at most the kernel's 'duration'"},
           {"kernel: {total_duration: 1ms, trigger: 2us}", "can only be 0"},
           {"kernel: {relay: true}", "without 'awaits'"},
           {"signal: {flag: f, api: write_value}", "needs a 'stream'"},
           {"signal: {flag: f, stream: A, api: write_value}, kernel: {signals: f}",
            "all its signals must be such writes"},
           {"signal: {flag: f, stream: A, api: write_value}, signal: {flag: f, stream: B, api: "
            "write_value}",
            "from one stream"},
           {"signal: {flag: f}, signal: {flag: f, stream: A}, await: {flag: f, stream: B}",
            "but not both"},
           {"graph: {steps: [signal: {flag: f, stream: A, api: write_value}]}",
            "would write the same value"},
           {"graph: {stream: green, steps: [kernel]}", "cannot use a stream of a green context"},
           {"graph: {steps: [batch: {steps: []}]}", "a graph cannot hold 'batch'"},
           {"graph: {steps: [kernel, kernel: {stream: B}, record: {event: e, stream: B}, wait: "
            "{event: e}, kernel: {dependent: true}]}",
            "cannot also wait"},
           {"repeat: {times: 2, as: i, steps: [graph: {build: update, steps: [kernel, kernel: "
            "{when: $(i > 0)}]}]}",
            "an update cannot change"},
           {"batch: {steps: [copy: {from: h, to: d}]}", "no batch on the legacy default stream"},
           {"batch: {stream: A, steps: [kernel]}", "only copies and loops"},
           {"batch: {stream: A, steps: [copy: {from: h, to: d, stream: B}]}",
            "the stream of the batch"},
           {"batch: {stream: A, steps: [copy: {from: p, to: d}]}",
            "between pinned and device memory"},
           {"batch: {stream: A, steps: [copy: {from: h, to: d}, copy: {from: d, to: h}]}",
            "all go one way"},
           {"kernel: {reads: [t]}", "only from an 'alloc' to a 'free'"},
           {"free: {buffer: t}", "'t' is not allocated here"},
           {"alloc: {buffer: t}, free: {buffer: t, stream: A}", "use 'record_stream'"}}) {
    EXPECT_THAT(errorOf([text = withNewerNames(steps)] {
                  expand({"s.yaml", text});
                }),
                testing::AllOf(HasSubstr("s.yaml:3:"), HasSubstr(message)));
  }
  for (const auto& [declarations, message] : std::vector<std::pair<std::string, std::string>>{
           {"streams: {A: {sms: 12}}", "a multiple of 8"},
           {"streams: {A: {green_context: g}}", "needs 'sms'"},
           {"streams: {A: {sms: 8, non_blocking: false}}", "always non-blocking"},
           {"streams: {A: {sms: 8, green_context: g}, B: {sms: 16, green_context: g}}",
            "must be 8"},
           {"buffers: {h: {memory: pinned, size: 1, cached: true}}", "only device memory"}}) {
    EXPECT_THAT(errorOf([text = declarations] {
                  expand({"", text + "\nsteps: []"});
                }),
                HasSubstr(message));
  }
}

TEST(NewerSteps, ABatchIsOneOperationWhoseCopiesHaveNoOrder) {
  const auto batch = [](std::string_view stride) {
    return withNewerNames(
        fmt::format("batch: {{stream: A, steps: [repeat: {{times: 4, as: i, steps: "
                    "[copy: {{from: {{buffer: h, size: 4KiB}}, to: {{buffer: d, offset: $(i * "
                    "{})}}}}]}}]}}, kernel: {{stream: A, reads: [d]}}",
                    stride));
  };
  EXPECT_EQ(op(simulated(batch("4KiB")), "batch").bytes, 16U << 10U);
  EXPECT_THAT(problemsOf(batch("4KiB")), IsEmpty());
  EXPECT_THAT(problemsOf(batch("4095")),
              ElementsAre(Field(&Problem::fix, HasSubstr("separate batches"))));
}

TEST(NewerSteps, EachLessonsFaultHasItsFix) {
  for (const auto& [lesson, variant, title, better] : std::vector<std::array<std::string, 4>>{
           {"dependent-launch", "no-wait", "Make 'layer' wait for the kernel before it",
            "dependent"},
           {"caching-allocator", "reused", "Call record_stream before freeing 'result'",
            "record-stream"},
           {"batched-copies", "one-by-one", "Make the copies 'page' in one batch", "batch"},
           {"graph-priorities", "graph", "Keep the streams' priorities in 'graph'",
            "node-priorities"},
           {"graph-updates", "instantiate", "Update 'token', instead of instantiating it again",
            "update"}}) {
    const Scenario scenario = parseScenario(readScenarioText(findScenarioFile(lesson)), lesson);
    const Profile gpu = loadProfile("h200");
    const auto runOf = [&](const std::string& name) {
      return simulate(expand(scenario, {name}), gpu).trace;
    };
    const Fixes fixes = proposeFixes(scenario, {variant}, AnalysedTrace(runOf(variant)), gpu);
    const auto fix = std::ranges::find(fixes.offered, title, &Fix::title);
    ASSERT_NE(fix, fixes.offered.end()) << lesson;
    EXPECT_EQ(fix->predictedWall, extentOf(runOf(better)).duration()) << lesson;
  }
}

}  // namespace
}  // namespace streamscope::test
