#pragma once

#include <filesystem>
#include <string>

#include "app/cli/commands.h"
#include "core/7_session/run/backend.h"

// From the options that name a scenario, and say how to run it, to what the core takes.
namespace streamscope::cli {

struct ScenarioInput {
  std::filesystem::path file;
  ScenarioSource source;
};

/// Refuses a trace.
ScenarioInput readScenario(const std::string& name, const Choices& choices);

RunRequest requestFor(const ScenarioInput& input, const RunOptions& options);
/// Tells of a `machine` that --profile replaces.
RunTarget targetFor(const ScenarioInput& input, const RunOptions& options);

/// --profile names the whole machine, so a scenario's own `machine` is not used. Says so.
void tellIfMachineIsIgnored(const ScenarioSource& source, const std::string& profile);

/// The failure, with the option that gets round it if there is one.
Error withAdvice(const Error& failure);

}  // namespace streamscope::cli
