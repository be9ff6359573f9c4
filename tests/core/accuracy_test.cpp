// The simulator against real runs: some of the accuracy benchmark's, with their machine's profile.

#include <gmock/gmock.h>

#include "bench/accuracy/random_scenario.h"
#include "bench/accuracy/score.h"
#include "core/1_base/files.h"
#include "core/4_ingest/open_trace.h"
#include "core/4_scenario/expand/expand.h"
#include "core/4_scenario/profile/profile_file.h"
#include "core/6_experiment/lessons/lessons.h"
#include "tests/support/simulation.h"
#include "tests/support/support.h"

namespace streamscope::test {
namespace {

using namespace accuracy;

/// The clocks of the host and of the GPU's engines disagree by a few microseconds.
constexpr Nanos kSkew = 5 * kMicrosecond;

std::vector<Trace> recordings() {
  std::vector<Trace> all;
  for (const auto& entry : std::filesystem::directory_iterator(dataFile("accuracy"))) {
    if (entry.path().extension() == ".sstrace") {
      all.push_back(openTrace(entry.path()));
    }
  }
  return all;
}

Figures figuresOn(const Profile& profile) {
  std::vector<Score> scores;
  for (const Trace& recording : recordings()) {
    scores.push_back(score(recording, profile));
  }
  return figuresOf(scores);
}

TEST(Accuracy, TheKeptRecordingsArePredicted) {
  const Figures figures = figuresOn(loadProfile(dataFile("accuracy/profile.yaml")));
  EXPECT_EQ(figures.scenarios, 40);
  EXPECT_LE(figures.medianError, 0.03);
  EXPECT_LE(figures.highError, 0.10);
  EXPECT_GE(figures.agreement, 0.97);
}

TEST(Accuracy, TheWrongMachineFailsTheSameMeasures) {
  const Figures figures = figuresOn({.copyEngines = 1, .hardwareQueues = 1});
  EXPECT_GT(figures.medianError, 0.03);
  EXPECT_GT(figures.highError, 0.10);
  EXPECT_LT(figures.agreement, 0.97);
}

TEST(GuaranteedOrder, NoRecordingBreaksIt) {
  std::vector<Trace> all = recordings();
  all.push_back(openTrace(dataFile("whole-language.sstrace")));
  for (const Lesson& lesson : listLessons()) {
    for (const std::string& variant : lesson.variants) {
      if (isPresent(lesson.recording(variant))) {
        all.push_back(openTrace(lesson.recording(variant)));
      }
    }
  }
  for (const Trace& trace : all) {
    EXPECT_EQ(breachOfOrder(expand(trace.info.scenario), trace, kSkew), "") << heading(trace);
  }
}

TEST(GuaranteedOrder, NoSimulationOfTheBenchmarksScenariosBreaksIt) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const ScenarioSource scenario = randomScenario(seed);
    const Profile profile = loadProfile(seed % 2 == 0 ? "h200" : "one-queue");
    EXPECT_EQ(breachOfOrder(expand(scenario), simulated(scenario.text, profile)), "")
        << scenario.name;
  }
}

TEST(GuaranteedOrder, ABreachWouldBeSeen) {
  const std::string scenario =
      "streams: {A: {}}\nsteps: [kernel: {duration: 1ms}, kernel: {stream: A}]";
  Trace trace = simulated(scenario);
  trace.ops.set<&Op::start>(OpId(1), trace.ops[OpId(0)].end - 7);
  EXPECT_EQ(breachOfOrder(expand({"", scenario}), trace), "'kernel', call 1, is 7 ns early");
}

}  // namespace
}  // namespace streamscope::test
