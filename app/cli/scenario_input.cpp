#include "app/cli/scenario_input.h"

#include <fmt/core.h>

#include "app/cli/terminal.h"
#include "core/4_ingest/open_trace.h"
#include "core/4_scenario/document/parse.h"
#include "core/6_experiment/lessons/lessons.h"

namespace streamscope::cli {

namespace fs = std::filesystem;

ScenarioInput readScenario(const std::string& name, const Choices& choices) {
  const fs::path file = findScenarioFile(name);
  if (std::error_code error;
      fs::is_regular_file(file, error) && !fs::is_empty(file, error) && looksLikeTrace(file)) {
    throw Error(Fault::BadInput,
                "{0} is a trace, not a scenario; open it with 'streamscope {0}', or use "
                "'streamscope explain' or 'streamscope export'",
                file.native());
  }
  return {file, {name, readScenarioText(file), choices}};
}

RunRequest requestFor(const ScenarioInput& input, const RunOptions& options) {
  RunRequest request{input.source, options.runs};
  if (!options.timeout.empty()) {
    request.timeout = parseTime("--timeout", options.timeout);
  }
  if (request.timeout == 0) {
    throw Error(Fault::BadInput, "--timeout: must be longer than 0");
  }
  return request;
}

void tellIfMachineIsIgnored(const ScenarioSource& source, const std::string& profile) {
  if (!profile.empty() && !parseScenario(source.text, source.name).fields["machine"].empty()) {
    tell("note: --profile replaces the scenario's 'machine'; leave it out to simulate that one");
  }
}

RunTarget targetFor(const ScenarioInput& input, const RunOptions& options) {
  if (!options.remote.empty() && options.backend == "sim") {
    throw Error(Fault::BadInput, "--remote names a GPU to run on; leave it out, or --backend sim");
  }
  tellIfMachineIsIgnored(input.source, options.profile);
  return {enumFromName<Backend>(options.backend).value_or(Backend::Auto),
          options.profile,
          input.file.parent_path(),
          options.force,
          {options.remote}};
}

Error withAdvice(const Error& failure) {
  const auto adding = [&](std::string_view advice) {
    return Error(failure.fault(), fmt::format("{}; {}", failure.what(), advice));
  };
  switch (failure.fault()) {
    case Fault::UnsuitedGpu:
    case Fault::SimulatedOnly:
      return adding("--backend sim runs it in the simulator");
    case Fault::Deadlock:
      return adding("--force runs it there until the time-out, and --backend sim simulates it");
    default:
      return failure;
  }
}

}  // namespace streamscope::cli
