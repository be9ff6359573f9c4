#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/output_guard.h"
#include "app/cli/terminal.h"
#include "core/1_base/files.h"
#include "core/1_base/text.h"
#include "core/4_scenario/profile/profile_file.h"
#include "core/7_session/report/json_report.h"
#include "core/7_session/run/calibrate.h"

namespace streamscope::cli {
namespace {

Profile calibrateWithProgress(const Remote& remote) {
  ProgressLine line({}, true);
  return streamscope::calibrate({.onProgress = line.sink(), .remote = remote});
}

}  // namespace

int calibrate(const OutputOptions& options, const std::string& remote) {
  checkProfileOutput(options);
  const Profile profile = calibrateWithProgress({remote});
  writeAtomically(options.output, printProfile(profile));
  print(fmt::format("{}: {} SMs, {} up, {} down, {} a launch\nSimulate it with --profile {}\n",
                    printable(profile.name), profile.multiprocessors,
                    formatRate(profile.uploadRate), formatRate(profile.downloadRate),
                    formatDuration(profile.launchCall), printable(options.output)));
  return 0;
}

int profiles(bool json) {
  std::vector<std::pair<std::string, Profile>> all;
  for (const std::string& name : listProfiles()) {
    all.emplace_back(name, loadProfile(name));
  }
  if (json) {
    print(jsonProfiles(all));
    return 0;
  }
  for (const auto& [name, profile] : all) {
    print(printable(fmt::format("{:<17}{}", name, profile.displayName())) + "\n");
  }
  return 0;
}

}  // namespace streamscope::cli
