#include "core/run/backend.h"

#include <fmt/core.h>

#include "core/lessons/lessons.h"
#include "core/scenario/expand.h"
#include "core/scenario/parse.h"
#include "core/scenario/variants.h"

namespace streamscope {

RunResult runScenario(const RunRequest& request, Backend backend, const RunControls& controls) {
  try {
    const Scenario scenario = parseScenario(request.scenario.text, request.scenario.name);
    const Program program = expand(scenario, request.scenario.choices);
    RunOutcome outcome = runOnGpu(request, controls);
    if (backend == Backend::Gpu || !outcome.failure || outcome.failure->fault() != Fault::NoGpu) {
      return {std::move(outcome)};
    }
    std::optional<Trace> recording = findRecording(program);
    if (!recording) {
      throw Error(Fault::NoGpu,
                  fmt::format("cannot run here: {}. Without a GPU, only the lessons as they are "
                              "shipped can be shown, from their recordings",
                              outcome.failure->what()));
    }
    // The calls are the same, but the expectations to check are those of the request.
    recording->info.scenario = request.scenario;
    recording->info.scenario.choices.variant =
        chosenVariant(scenario, request.scenario.choices).key;
    std::string notice = fmt::format("Nothing ran here: {}. This is {}.", outcome.failure->what(),
                                     describeRecording(*recording));
    return {{.trace = std::move(recording)}, std::move(notice)};
  } catch (const Error& error) {
    return {{.failure = error}};
  }
}

}  // namespace streamscope
