// streamscope-fixes: runs every fix that is offered for random scenarios on the GPU, and prints how
// far each is from its prediction. docs/benchmarks.md gives the figures.

#include <algorithm>
#include <cmath>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "bench/accuracy/random_scenario.h"
#include "core/1_base/percentile.h"
#include "core/4_analysis/figures/summary.h"
#include "core/4_scenario/document/parse.h"
#include "core/4_scenario/document/print.h"
#include "core/4_scenario/profile/profile_file.h"
#include "core/6_experiment/fix/fix.h"
#include "core/7_session/run/worker_client.h"

namespace streamscope::accuracy {
namespace {

/// Returns the error of each fix, as a share of its prediction.
std::vector<double> tryFixesOf(const ScenarioSource& source, const Profile& profile) {
  constexpr std::uint32_t kRuns = 5;
  const AnalysedTrace run(wholeTrace(runOnGpu({source, 1})));
  std::vector<double> errors;
  for (const Fix& fix :
       proposeFixes(parseScenario(source.text, source.name), {}, run, profile).offered) {
    const Trace fixed = wholeTrace(runOnGpu({{source.name, printScenario(fix.scenario)}, kRuns}));
    const Spread wall = spreadOf(fixed.info.runWallTimes);
    const auto share = [&](Nanos time) {
      return static_cast<double>(time) / static_cast<double>(fix.predictedWall);
    };
    errors.push_back(std::abs(share(wall.median) - 1));
    fmt::print("{:<18}{:>10}{:>11}{:>10}{:>+8.1f}%{:>7.1f}%  {}\n", source.name,
               formatDuration(extentOf(run.trace).duration()), formatDuration(fix.predictedWall),
               formatDuration(wall.median), 100 * (share(wall.median) - 1),
               100 * share(wall.most - wall.least), fix.title);
  }
  return errors;
}

}  // namespace
}  // namespace streamscope::accuracy

int main(int argc, char** argv) {
  using namespace streamscope;
  std::string profileName{kDefaultProfile};
  std::uint64_t firstSeed = 0;
  std::uint64_t count = 100;
  try {
    CLI::App app("Compares the fixes' predictions with a GPU on seeded random scenarios.");
    app.add_option("--profile", profileName, "From 'streamscope calibrate' on this machine (h200)");
    app.add_option("--first-seed", firstSeed, "Seeds count up from here (0)");
    app.add_option("--count", count, "Scenarios (100)");
    CLI11_PARSE(app, argc, argv);

    const Profile profile = loadProfile(profileName);
    fmt::print("{:<18}{:>10}{:>11}{:>10}{:>9}{:>8}\n", "", "before", "predicted", "measured",
               "error", "spread");
    std::vector<double> errors;
    for (std::uint64_t seed = firstSeed; seed < firstSeed + count; ++seed) {
      std::ranges::copy(accuracy::tryFixesOf(accuracy::randomScenario(seed), profile),
                        std::back_inserter(errors));
    }
    std::ranges::sort(errors);
    if (!errors.empty()) {
      fmt::print("{} of {} fixes within 10%; median error {:.1f}%, worst {:.1f}%\n",
                 std::ranges::upper_bound(errors, 0.1) - errors.begin(), errors.size(),
                 100 * median(errors), 100 * errors.back());
    }
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return exitCode(Fault::Machine);
  }
}
