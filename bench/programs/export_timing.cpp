// streamscope-export-timing: compiles exported programs with the nvcc on PATH, and times each
// beside the runner with its tracer off. docs/benchmarks.md gives the method and the figures.

#include <cstdio>
#include <filesystem>
#include <future>

#include <fmt/core.h>
#include <unistd.h>

#include "bench/accuracy/random_scenario.h"
#include "core/1_base/files.h"
#include "core/1_base/process/child_process.h"
#include "core/4_analysis/figures/summary.h"
#include "core/4_scenario/check/check.h"
#include "core/4_scenario/codegen/cuda_source.h"
#include "core/4_scenario/document/parse.h"
#include "core/6_experiment/lessons/lessons.h"
#include "core/7_session/run/worker_client.h"

namespace streamscope::accuracy {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kRandomScenarios = 10;
constexpr int kProcesses = 5;

std::string outputOf(const fs::path& program, const std::vector<std::string>& arguments) {
  ChildProcess child(program, arguments, {});
  std::string output;
  while (child.exchange(std::chrono::seconds(1), [&](std::string_view text) { output += text; })) {
  }
  if (!child.wait().succeeded()) {
    throw Error(Fault::Machine, "{} failed: {}", program.native(), child.errors());
  }
  return output;
}

fs::path compile(const ScenarioSource& scenario, const fs::path& program) {
  const std::string source = program.native() + ".cu";
  writeAtomically(source, cudaSourceOf(scenario).text);
  outputOf("/usr/bin/env",
           {"nvcc", "-O2", "-arch=native", "-maxrregcount=32", "-o", program, source});
  return program;
}

/// They take turns, each in a fresh process, so that a change in the machine's speed hits both.
void compare(const ScenarioSource& scenario, const fs::path& program) {
  std::vector<Nanos> runner;
  std::vector<Nanos> exported;
  for (int i = 0; i < kProcesses; ++i) {
    const Trace trace = wholeTrace(runOnGpu({.scenario = scenario, .traced = false}));
    runner.push_back(trace.info.runWallTimes.at(0));
    const std::string output = outputOf(program, {});
    exported.push_back(
        static_cast<Nanos>(std::stod(output.substr(output.find(':') + 1)) * kMillisecond));
  }
  const Spread ours = spreadOf(runner);
  const auto percentOf = [&](Nanos time) {
    return 100 * static_cast<double>(time) / static_cast<double>(ours.median);
  };
  fmt::print("{:<34}{:>10}{:>10}{:>+11.1f}%{:>16.1f}%\n", scenario.name,
             formatDuration(ours.median), formatDuration(spreadOf(exported).median),
             percentOf(spreadOf(exported).median) - 100, percentOf(ours.most - ours.least));
  std::fflush(stdout);
}

std::vector<ScenarioSource> variantsThatEnd(const std::string& file) {
  const std::string text = readScenarioText(findScenarioFile(file));
  std::vector<ScenarioSource> all;
  const Scenario scenario = parseScenario(text, file);
  for (const Node& variant : scenario.fields["variants"].children) {
    all.push_back({fs::path(file).stem().native() + ' ' + variant.key, text, {variant.key}});
  }
  if (all.empty()) {
    all.push_back({fs::path(file).stem(), text});
  }
  std::erase_if(all, [](const ScenarioSource& each) {
    return hasProblem(cudaSourceOf(each).problems, ProblemKind::Deadlock);
  });
  return all;
}

void compareAll(const std::vector<std::string>& files, const fs::path& folder) {
  std::vector<ScenarioSource> scenarios;
  for (const std::string& file : files) {
    std::ranges::move(variantsThatEnd(file), std::back_inserter(scenarios));
  }
  for (std::uint64_t seed = 0; files.empty() && seed < kRandomScenarios; ++seed) {
    scenarios.push_back(randomScenario(seed));
  }
  std::vector<std::future<fs::path>> programs;
  programs.reserve(scenarios.size());
  for (const ScenarioSource& scenario : scenarios) {
    programs.push_back(std::async(std::launch::async, compile, scenario,
                                  folder / std::to_string(programs.size())));
  }
  for (const auto& program : programs) {
    program.wait();  // So that no compiler runs beside a measurement.
  }
  fmt::print("{:<34}{:>10}{:>10}{:>12}{:>17}\n", "", "runner", "exported", "difference",
             "runner's spread");
  for (std::size_t i = 0; i < scenarios.size(); ++i) {
    compare(scenarios[i], programs[i].get());
  }
}

}  // namespace
}  // namespace streamscope::accuracy

/// Its arguments are files or lessons' names. With none, it tries random scenarios.
int main(int argc, char** argv) {
  using namespace streamscope;
  try {
    const auto folder =
        std::filesystem::temp_directory_path() / fmt::format("streamscope-exports-{}", ::getpid());
    std::filesystem::create_directories(folder);
    accuracy::compareAll({argv + 1, argv + argc}, folder);
    std::filesystem::remove_all(folder);
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return exitCode(Fault::Machine);
  }
}
