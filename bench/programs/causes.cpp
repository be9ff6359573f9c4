// streamscope-causes: says how often the analysis names the right cause, and how much of real runs
// it leaves unexplained. docs/benchmarks.md gives the method and the figures.

#include <filesystem>
#include <map>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "bench/accuracy/cause_score.h"
#include "bench/accuracy/random_scenario.h"
#include "bench/accuracy/recordings.h"
#include "core/3_trace/files/sstrace.h"
#include "core/4_scenario/profile/profile_file.h"
#include "core/7_session/run/worker_client.h"

namespace streamscope::accuracy {
namespace {

namespace fs = std::filesystem;

struct Options {
  std::string profile{kDefaultProfile};
  std::uint64_t firstSeed = 0;
  std::uint64_t count = 1000;
  bool mixtures = false;
  bool onGpu = false;
  fs::path keep;
  fs::path from;

  [[nodiscard]] ScenarioSource scenario(std::uint64_t number) const {
    return (mixtures ? randomMixture : randomScenario)(firstSeed + number);
  }
};

void printTally(std::string_view name, const CauseScore::Tally& tally,
                std::string_view remark = {}) {
  fmt::print("{:<18}{:>8}{:>9.2f}%{:>9.2f}%{:>8.2f}%  {}\n", name, tally.all(),
             100 * tally.share(tally.right), 100 * tally.share(tally.unknown),
             100 * tally.share(tally.wrong), remark);
}

void scoreSimulations(const Options& options, bool withChannels) {
  const Profile profile = loadProfile(options.profile);
  CauseScore score;
  for (std::uint64_t number = 0; number < options.count; ++number) {
    score.add(options.scenario(number), profile, withChannels);
  }
  fmt::print("{:<18}{:>8}{:>10}{:>10}{:>9}  taken for\n",
             withChannels ? "with channel ids" : "without them", "waits", "right", "unknown",
             "wrong");
  for (std::size_t truth = 0; truth < kOperationCauses; ++truth) {
    std::string mistakes;
    for (std::size_t said = 0; said + 1 < kOperationCauses; ++said) {
      const std::size_t count = score.counts.at(truth).at(said);
      mistakes += count == 0 || said == truth
                      ? ""
                      : fmt::format("{} {}; ", kEnumNames<Cause>.at(said), count);
    }
    if (const CauseScore::Tally tally = score.tallyOf(static_cast<Cause>(truth)); tally.all() > 0) {
      printTally(kEnumNames<Cause>.at(truth), tally, mistakes);
    }
  }
  printTally("across streams", score.tallyAcrossStreams());
  printTally("all", score.tally());
  fmt::print("\n");
}

std::vector<Trace> recordings(const Options& options) {
  std::vector<Trace> traces;
  if (!options.from.empty()) {
    for (const fs::path& file : recordingsIn(options.from)) {
      traces.push_back(readSstrace(file));
    }
    return traces;
  }
  for (std::uint64_t number = 0; number < options.count; ++number) {
    traces.push_back(wholeTrace(runOnGpu({options.scenario(number)})));
    keepRecording(traces.back(), options.keep);
  }
  return traces;
}

void scoreRecordings(std::vector<Trace> traces) {
  for (const bool withChannels : {true, false}) {
    std::map<std::string, UnknownTime> byFamily;
    for (Trace& trace : traces) {
      if (!withChannels) {
        forgetChannels(trace);
      }
      byFamily[trace.info.title.substr(0, trace.info.title.find('-'))].add(trace);
      byFamily["together"].add(trace);
    }
    fmt::print("unknown in {} runs, {} channel ids\n{:<12}{:>14}{:>20}{:>16}\n", traces.size(),
               withChannels ? "with" : "without", "", "of all waits", "at a stream's head",
               "of the host's");
    for (const auto& [family, time] : byFamily) {
      fmt::print("{:<12}{:>13.3f}%{:>19.3f}%{:>15.3f}%\n", family,
                 percentOf(time.unknown, time.waited), percentOf(time.unknown, time.waitedAtHead),
                 percentOf(time.hostUnknown, time.hostWaited));
    }
    fmt::print("\n");
  }
}

}  // namespace
}  // namespace streamscope::accuracy

int main(int argc, char** argv) {
  using namespace streamscope;
  accuracy::Options options;
  try {
    CLI::App app("Scores the causes that the analysis gives, on seeded random scenarios.");
    app.add_option("--profile", options.profile, "The GPU to simulate (h200)");
    app.add_option("--first-seed", options.firstSeed, "Seeds count up from here (0)");
    app.add_option("--count", options.count, "Scenarios (1000)");
    app.add_flag("--mixtures", options.mixtures, "Draw scenarios in which all mechanisms meet");
    app.add_flag("--gpu", options.onGpu, "Run them on the GPU, and give the time left unknown");
    app.add_option("--keep", options.keep, "Save those recordings in this folder");
    app.add_option("--from", options.from, "Score the recordings in this folder; needs no GPU");
    CLI11_PARSE(app, argc, argv);

    if (options.onGpu || !options.from.empty()) {
      accuracy::scoreRecordings(accuracy::recordings(options));
    } else {
      accuracy::scoreSimulations(options, true);
      accuracy::scoreSimulations(options, false);
    }
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return exitCode(Fault::Machine);
  }
}
