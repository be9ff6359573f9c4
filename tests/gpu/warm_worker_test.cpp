#include "core/7_session/run/warm_worker.h"

#include <gmock/gmock.h>

#include "core/4_scenario/document/parse.h"
#include "core/6_experiment/lessons/lessons.h"
#include "core/7_session/run/backend.h"
#include "tests/gpu/gpu_test.h"

namespace streamscope::test {
namespace {

/// The names of a trace's operations and calls, sorted.
std::vector<std::string> namesIn(const Trace& trace) {
  std::vector<std::string> names;
  for (const OpId id : trace.ops.ids()) {
    names.emplace_back(trace.strings[trace.ops[id].label]);
  }
  for (const CallId id : trace.calls.ids()) {
    names.emplace_back(trace.strings[trace.calls[id].name]);
  }
  std::ranges::sort(names);
  return names;
}

TEST_F(Gpu, AWarmWorkerTracesWhatAFreshOneDoes) {
  WarmWorker warm;
  const std::string pipeline = readScenarioText(findScenarioFile("chunked-pipeline"));
  const std::string everyStep = readScenarioText(dataFile("every-step.yaml"));
  for (const ScenarioSource& source :
       {ScenarioSource{"s", pipeline}, ScenarioSource{"s", pipeline},
        ScenarioSource{"s", pipeline, {"two-chunks"}}, ScenarioSource{"s", everyStep},
        ScenarioSource{"s", everyStep}, ScenarioSource{"s", pipeline}}) {
    const Trace kept =
        wholeTrace(runScenario({source, 3}, {Backend::Gpu}, {.warm = &warm}).outcome);
    EXPECT_TRUE(warm.holdsGpu());
    const Trace fresh = wholeTrace(runOnGpu({source, 3}));
    EXPECT_EQ(namesIn(kept), namesIn(fresh));
    EXPECT_EQ(kept.streams.size(), fresh.streams.size());
  }
}

TEST_F(Gpu, AWarmWorkerGoesOnAfterATimeOut) {
  WarmWorker warm;
  const auto run = [&](const std::string& duration) {
    const RunRequest request{
        {"s", "steps: [kernel: {name: k, duration: " + duration + "}]"}, 1, 100 * kMillisecond};
    return runScenario(request, {Backend::Gpu}, {.warm = &warm}).outcome;
  };
  wholeTrace(run("1ms"));
  EXPECT_EQ(run("10s").failure.value().fault(), Fault::TimedOut);
  const Op kernel = op(wholeTrace(run("2ms")), "k");
  EXPECT_LT(std::abs(kernel.end - kernel.start - 2 * kMillisecond), 40 * kMicrosecond);
}

}  // namespace
}  // namespace streamscope::test
