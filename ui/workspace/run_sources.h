#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "ui/workspace/workspace.h"

namespace streamscope {

/// Makes a run, on any thread. Throws `Error`.
using RunSource = std::function<std::shared_ptr<const AnalysedTrace>(const std::stop_token&)>;

RunSource runInMemory(std::shared_ptr<const AnalysedTrace> run);
RunSource runInFile(const std::filesystem::path& file);
/// On the profile that suits `gpu`.
RunSource simulationOf(const ScenarioSource& source, const RunTarget& target, const Trace& gpu);
/// On the profile that suits the run that is shown.
RunSource simulationOf(const ScenarioSource& source, const Runs& runs);

/// A run of a variant that is fit to compare with the one shown. It is simulated if that one is.
/// Otherwise it is the user's own run or the lesson's recording, where there is one.
RunSource runOfVariant(const std::string& variant, const Workspace& workspace);

}  // namespace streamscope
