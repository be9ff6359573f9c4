// A scenario file: read, printed and read again, and if it is small, checked, simulated and
// exported.

#include "core/1_base/encoding.h"
#include "core/4_scenario/codegen/cuda_source.h"
#include "core/4_scenario/document/parse.h"
#include "core/4_scenario/document/print.h"
#include "core/7_session/run/backend.h"
#include "tests/fuzz/exercise.h"

void streamscope::fuzz::tryInput(std::string_view bytes) {
  constexpr std::size_t kMostSteps = 300;
  const ScenarioSource source{"input", decodeText(bytes, "input")};
  const Scenario scenario = parseScenario(source.text, source.name);
  try {
    const Scenario again = parseScenario(printScenario(scenario), "printed");
    require(again.stepsNumbered == scenario.stepsNumbered, "printing changes the steps");
  } catch (const Error& error) {
    require(false, error.what());
  }
  if (std::optional<RunResult> result = simulateScenario(scenario, source, {}, {}, kMostSteps)) {
    cudaSourceOf(source);
    exercise(wholeTrace(std::move(result->outcome)));
  }
}
