#include "core/7_session/run/backend.h"

#include <fmt/core.h>

#include "core/4_scenario/check/check.h"
#include "core/4_scenario/document/parse.h"
#include "core/4_scenario/expand/expand.h"
#include "core/4_scenario/profile/profile_file.h"
#include "core/4_scenario/program/limits.h"
#include "core/4_scenario/sim/other_orders.h"
#include "core/4_scenario/sim/simulate.h"
#include "core/4_scenario/traces/scenario_info.h"
#include "core/6_experiment/lessons/lessons.h"
#include "core/7_session/run/warm_worker.h"

namespace streamscope {
namespace {

/// A worker has only so many kernels that it has never loaded. If the runs need more, each gets a
/// worker of its own.
RunOutcome measure(RunRequest request, const Program& program, const RunControls& controls) {
  if (coldLaunches(program) * request.runs <= limits::kColdKernels) {
    return controls.warm != nullptr ? controls.warm->run(request, program, controls)
                                    : runOnGpu(request, controls);
  }
  const std::uint32_t runs = std::exchange(request.runs, 1);
  std::vector<Trace> traces;
  std::vector<Nanos> wallTimes;
  for (std::uint32_t run = 0; run < runs; ++run) {
    if (controls.onProgress) {
      controls.onProgress({run, runs, fmt::format("run {} of {}", run + 1, runs)});
    }
    RunOutcome outcome = runOnGpu(request, controls.withoutProgress());
    if (outcome.failure) {
      return outcome;
    }
    wallTimes.push_back(outcome.trace->info.runWallTimes.at(0));
    traces.push_back(std::move(*outcome.trace));
  }
  return {.trace = medianRun(std::move(traces), std::move(wallTimes))};
}

/// With no date, so that the same scenario always gives the same file. If only one order of placing
/// kernels gives the deadlock among `problems`, that is the order shown.
Trace predict(const ScenarioSource& source, const Scenario& scenario, const Program& program,
              const Profile& profile, const std::vector<Problem>& problems,
              const RunControls& controls) {
  if (controls.onProgress) {
    controls.onProgress({.activity = "simulating"});
  }
  const bool hangs = hasProblem(problems, ProblemKind::Deadlock);
  Trace trace = hangs ? sim::simulateUntilHang(program, profile, controls.stop).trace
                      : simulate(program, profile, controls.stop).trace;
  if (auto other = hangs ? std::nullopt
                         : sim::otherOutcomeOf(program, profile, extentOf(trace).duration(),
                                               controls.stop)) {
    trace.info.warn(WarningKind::OtherOutcome, std::move(*other));
  }
  setScenario(trace, scenario, source);
  trace.info.producer = installation::producer();
  trace.info.runWallTimes = {extentOf(trace).duration()};
  return trace;
}

/// A sentence to add to a notice, if a lesson has a recording of the same calls.
std::string mentionOfRecording(const Scenario& scenario, const Program& program) {
  const std::optional<Trace> recording = findRecording(program, scenario.fields["title"].text);
  return recording ? fmt::format(" In {}, the same calls took {}.", describeRecording(*recording),
                                 formatDuration(extentOf(*recording).duration()))
                   : "";
}

void run(const RunRequest& request, const RunTarget& target, const RunControls& controls,
         const ProblemSink& onChecked, RunResult& result) {
  const Scenario scenario = parseScenario(request.scenario.text, request.scenario.name);
  const Program program = expand(scenario, request.scenario.choices);
  if (target.backend == Backend::Gpu) {
    refuseIfSimulatedOnly(program, "the scenario was not run on the GPU");
  }
  const Profile profile = profileFor(program, target);
  result.problems = findProblems(scenario, program, profile);
  if (onChecked) {
    onChecked(result.problems);
  }

  const bool keptFromGpu = hasProblem(result.problems, ProblemKind::Deadlock) && !target.force;
  if (target.backend == Backend::Gpu && keptFromGpu) {
    throw Error(Fault::Deadlock, "the scenario would deadlock, so it was not run on the GPU");
  }
  if (target.backend == Backend::Auto && isSimulatedOnly(program)) {
    result.notice = kSimulatedOnlyNotice;
  } else if (target.backend == Backend::Auto && keptFromGpu) {
    result.notice = "This is simulated, as the scenario would deadlock.";
  } else if (target.backend != Backend::Sim) {
    RunControls there = controls;
    there.remote = target.remote;
    RunOutcome outcome = measure(request, program, there);
    if (target.backend == Backend::Gpu || target.remote || !outcome.failure ||
        !lacksGpu(outcome.failure->fault())) {
      result.outcome = std::move(outcome);
      return;
    }
    result.notice = noGpuNotice(*outcome.failure) + mentionOfRecording(scenario, program);
  }
  result.outcome.trace =
      predict(request.scenario, scenario, program, profile, result.problems, controls);
}

}  // namespace

std::string noGpuNotice(const Error& why) {
  return fmt::format("This is simulated, as there is no GPU to run on: {}.", why.what());
}

Profile profileFor(const Program& program, const RunTarget& target) {
  return target.profile.empty() ? profileOf(program, target.folder) : loadProfile(target.profile);
}

Profile profileFor(const Program& program, const RunTarget& target, const Trace& trace) {
  const bool named = !target.profile.empty() || !program.profile.empty() ||
                     !program.machine.empty() || trace.devices.empty();
  for (const std::string& name : named ? std::vector<std::string>() : listProfiles()) {
    if (Profile profile = loadProfile(name);
        profile.displayName() == deviceNames(trace) || profile.name == deviceNames(trace)) {
      return profile;
    }
  }
  return profileFor(program, target);
}

std::vector<Problem> problemsOf(const Trace& trace, const std::filesystem::path& folder) {
  const ScenarioSource& source = trace.info.scenario;
  if (source.text.empty()) {
    return {};
  }
  const Scenario scenario = parseScenario(source.text, source.name);
  const Program program = expand(scenario, source.choices);
  return findProblems(scenario, program, profileFor(program, {.folder = folder}, trace));
}

RunResult runScenario(const RunRequest& request, const RunTarget& target,
                      const RunControls& controls, const ProblemSink& onChecked) {
  RunResult result;
  try {
    run(request, target, controls, onChecked, result);
  } catch (const Error& error) {
    result.outcome.failure = error;
  }
  return result;
}

std::optional<RunResult> simulateScenario(const Scenario& scenario, const ScenarioSource& source,
                                          const RunTarget& target, const Trace& like,
                                          std::size_t mostSteps, const std::stop_token& stop) {
  const std::optional<Program> program = expandWithin(scenario, source.choices, mostSteps);
  if (!program) {
    return std::nullopt;
  }
  const Profile profile = profileFor(*program, target, like);
  RunResult result{.problems = findProblems(scenario, *program, profile)};
  result.outcome.trace =
      predict(source, scenario, *program, profile, result.problems, {.stop = stop});
  return result;
}

}  // namespace streamscope
