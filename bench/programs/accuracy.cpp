// streamscope-accuracy: runs random scenarios on the GPU and in the simulator, and prints how far
// apart they are. docs/benchmarks.md gives the method and the figures.

#include <algorithm>
#include <cmath>
#include <filesystem>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "bench/accuracy/random_scenario.h"
#include "bench/accuracy/recordings.h"
#include "bench/accuracy/score.h"
#include "core/3_trace/files/sstrace.h"
#include "core/4_scenario/profile/profile_file.h"
#include "core/7_session/run/worker_client.h"

namespace streamscope::accuracy {
namespace {

namespace fs = std::filesystem;

constexpr Nanos kShortest = 2 * kMillisecond;
constexpr std::size_t kFamilies = kEnumNames<Family>.size();

struct Options {
  std::string profile{kDefaultProfile};
  std::uint64_t firstSeed = 0;
  std::size_t count = 200;
  std::uint32_t runs = 5;
  std::size_t worst = 10;
  fs::path keep;
  fs::path from;
};

/// Draws seeds in order, passing over runs that are too short, until each family has its share.
std::vector<Score> measure(const Options& options, const Profile& profile) {
  std::vector<Score> scores;
  std::array<std::size_t, kFamilies> counts{};
  for (std::uint64_t seed = options.firstSeed; scores.size() < options.count; ++seed) {
    std::size_t& count = counts.at(static_cast<std::size_t>(familyOf(seed)));
    if (count * kFamilies >= options.count) {
      continue;
    }
    const Trace trace = wholeTrace(runOnGpu({randomScenario(seed), options.runs}));
    if (extentOf(trace).duration() >= kShortest) {
      ++count;
      keepRecording(trace, options.keep);
      scores.push_back(score(trace, profile));
    }
  }
  return scores;
}

std::vector<Score> rescore(const fs::path& folder, const Profile& profile) {
  std::vector<Score> scores;
  for (const fs::path& file : recordingsIn(folder)) {
    scores.push_back(score(readSstrace(file), profile));
  }
  return scores;
}

void printRow(std::string_view name, std::span<const Score> scores) {
  if (scores.empty()) {
    return;
  }
  const Figures f = figuresOf(scores);
  fmt::print("{:<12}{:>5}{:>9.1f}%{:>7.1f}%{:>9.1f}%{:>7.1f}%{:>9.1f}%{:>11.1f}%\n", name,
             f.scenarios, 100 * f.medianError, 100 * f.highError, 100 * f.medianSpread,
             100 * f.highSpread, 100 * f.agreement, 100 * f.agreementOnOverlaps);
}

void report(std::vector<Score> scores, std::size_t worst) {
  fmt::print("{:17}{:>18}{:>18}{:>22}\n{:17}{:>10}{:>8}{:>10}{:>8}{:>10}{:>12}\n", "",
             "wall-time error", "GPU's own spread", "pairs that agree", "", "median", "95th",
             "median", "95th", "all", "overlapping");
  for (const std::string_view family : kEnumNames<Family>) {
    std::vector<Score> some = scores;
    std::erase_if(some,
                  [&](const Score& each) { return each.name.find(family) == std::string::npos; });
    printRow(family, some);
  }
  printRow("all", scores);

  std::ranges::sort(scores, std::greater(),
                    [](const Score& each) { return std::abs(each.error()); });
  scores.resize(std::min(scores.size(), worst));
  fmt::print("\n{:<20}{:>10}{:>11}{:>9}{:>9}{:>9}\n", "worst", "measured", "simulated", "error",
             "spread", "pairs");
  for (const Score& each : scores) {
    fmt::print("{:<20}{:>10}{:>11}{:>+8.1f}%{:>8.1f}%{:>8.1f}%\n", each.name,
               formatDuration(each.measured), formatDuration(each.simulated), 100 * each.error(),
               100 * each.spread, 100 * figuresOf({&each, 1}).agreement);
  }
}

}  // namespace
}  // namespace streamscope::accuracy

int main(int argc, char** argv) {
  using namespace streamscope;
  accuracy::Options options;
  try {
    CLI::App app("Compares the simulator with a GPU on seeded random scenarios.");
    app.add_option("--profile", options.profile,
                   "From 'streamscope calibrate' on this machine (h200)");
    app.add_option("--first-seed", options.firstSeed, "Seeds count up from here (0)");
    app.add_option("--count", options.count, "Scenarios of 2 ms or longer (200)");
    app.add_option("--runs", options.runs, "Of each; the median one counts (5)")
        ->check(CLI::Range(1U, kMostRuns));
    app.add_option("--worst", options.worst, "How many of the worst to list (10)");
    app.add_option("--keep", options.keep, "Save the recordings in this folder");
    app.add_option("--from", options.from, "Score the recordings in this folder; needs no GPU");
    CLI11_PARSE(app, argc, argv);

    const Profile profile = loadProfile(options.profile);
    accuracy::report(options.from.empty() ? accuracy::measure(options, profile)
                                          : accuracy::rescore(options.from, profile),
                     options.worst);
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return exitCode(Fault::Machine);
  }
}
