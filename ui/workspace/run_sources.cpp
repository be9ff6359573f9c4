#include "ui/workspace/run_sources.h"

#include "core/4_scenario/document/parse.h"
#include "core/4_scenario/program/limits.h"
#include "core/7_session/job/open_traces.h"

namespace streamscope {

RunSource runInMemory(std::shared_ptr<const AnalysedTrace> run) {
  return [run = std::move(run)](const std::stop_token& /*stop*/) { return run; };
}

RunSource runInFile(const std::filesystem::path& file) {
  return [file](const std::stop_token& stop) {
    return openTraces({&file, 1}, {}, stop).analysed(stop);
  };
}

RunSource simulationOf(const ScenarioSource& source, const RunTarget& target, const Trace& gpu) {
  return [source, target, gpu = devicesOf(gpu)](const std::stop_token& stop) {
    RunResult result = *simulateScenario(parseScenario(source.text, source.name), source, target,
                                         gpu, limits::kExpandedSteps, stop);
    return std::make_shared<const AnalysedTrace>(wholeTrace(std::move(result.outcome)));
  };
}

RunSource simulationOf(const ScenarioSource& source, const Runs& runs) {
  return simulationOf(source, runs.target(),
                      runs.timeline() ? runs.timeline()->trace() : runs.lastGpu());
}

RunSource runOfVariant(const std::string& variant, const Workspace& workspace) {
  const Runs& runs = workspace.runs;
  ScenarioSource source = workspace.document.source();
  source.choices.variant = variant;
  const auto isMeasured = [](const ShownRun& run) {
    return run.timeline->trace().info.source != SourceKind::Simulated;
  };
  if (!runs.timeline() || isMeasured(runs.shown())) {
    if (const ShownRun* own = runs.history().find(source); own != nullptr && isMeasured(*own)) {
      return runInMemory(own->timeline->run());
    }
    if (const std::filesystem::path file = workspace.lesson.recordingOf(variant); !file.empty()) {
      return runInFile(file);
    }
  }
  return simulationOf(source, runs);
}

}  // namespace streamscope
