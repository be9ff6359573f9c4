#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/json_report.h"
#include "app/cli/text_report.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/formats/open_trace.h"
#include "core/formats/sstrace.h"
#include "core/run/backend.h"
#include "core/scenario/parse.h"

namespace streamscope::cli {
namespace {

namespace fs = std::filesystem;

/// A slip in -o must neither cost the run nor replace a scenario with a trace.
void checkOutput(const fs::path& output, const fs::path& scenario) {
  const std::string extension = lowerCase(output.extension().native());
  for (const char* other : {".yaml", ".yml", ".json", ".csv", ".png", ".svg", ".pdf"}) {
    if (extension == other) {
      throw Error(Fault::BadInput,
                  fmt::format("-o writes a trace, so name it NAME.sstrace, not {}; 'streamscope "
                              "export' turns a trace into other formats",
                              output.native()));
    }
  }
  if (std::error_code error; fs::equivalent(output, scenario, error)) {
    throw Error(Fault::BadInput, "-o names the scenario itself; choose another file");
  }
  checkWritable(output);
}

RunRequest requestFor(const RunOptions& options) {
  const fs::path file = findScenarioFile(options.scenario);
  if (std::error_code error; fs::is_regular_file(file, error) && looksLikeTrace(file)) {
    throw Error(
        Fault::BadInput,
        fmt::format("{0} is a trace, not a scenario; open it with 'streamscope {0}', or use "
                    "'streamscope export'",
                    file.native()));
  }
  if (!options.output.empty()) {
    checkOutput(options.output, file);
  }
  RunRequest request{{options.scenario, readScenarioText(file), options.choices}, options.runs};
  if (!options.timeout.empty()) {
    request.timeout = parseTime("--timeout", options.timeout);
  }
  if (request.timeout == 0) {
    throw Error(Fault::BadInput, "--timeout: must be longer than 0");
  }
  return request;
}

RunResult runWithProgress(const RunRequest& request, Backend backend) {
  ProgressLine line;
  return runScenario(request, backend,
                     {.onProgress = [&](const Progress& progress) { line.show(progress); }});
}

/// Returns whether every expectation that was checked held.
bool report(const Trace& trace, const RunResult& result, const RunOptions& options) {
  const Verdicts verdicts = result.outcome.failure ? Verdicts() : checkExpectations(trace);
  const bool isRecording = !result.recordingNotice.empty();
  std::vector<std::string> warnings = trace.info.warnings;
  if (isRecording) {
    warnings.push_back(result.recordingNotice);
  }
  for (const std::string& kind : verdicts.uncheckedKinds) {
    warnings.push_back(
        fmt::format("the expectation '{}' was not checked: only 'overlap' and 'serial' are", kind));
  }
  for (const std::string& warning : warnings) {
    if (!result.outcome.failure || warning != result.outcome.failure->what()) {
      tell("note: " + warning);
    }
  }
  print(options.json ? jsonReport(trace, isRecording, verdicts, options.ops, warnings)
                     : textReport(trace, isRecording, verdicts, options.ops, outputTerminal()));
  return std::ranges::all_of(verdicts.checked, &Verdict::held);
}

}  // namespace

int run(const RunOptions& options) {
  const RunResult result = runWithProgress(
      requestFor(options), enumFromName<Backend>(options.backend).value_or(Backend::Auto));
  const auto& [trace, failure] = result.outcome;

  // The trace is saved first, as it must survive a closed pipe, and reported even if that failed.
  std::optional<Error> unsaved;
  if (trace && !options.output.empty()) {
    try {
      saveTrace(*trace, options.output);
    } catch (const Error& error) {
      unsaved = error;
    }
  }
  const bool held = trace && report(*trace, result, options);
  if (const std::optional<Error>& error = unsaved ? unsaved : failure) {
    throw Error(*error);
  }
  return held ? 0 : 1;
}

}  // namespace streamscope::cli
