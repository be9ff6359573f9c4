#include <iostream>

#include <fmt/core.h>
#include <unistd.h>

#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/1_base/text.h"
#include "core/7_session/remote/bundle.h"

namespace streamscope::cli {
namespace {

bool userAgrees(const std::string& question) {
  std::cerr << printable(question) << " [y/N] ";
  std::string answer;
  std::getline(std::cin, answer);
  return sameIgnoringCase(trimmed(answer), "y") || sameIgnoringCase(trimmed(answer), "yes");
}

}  // namespace

int deploy(const std::string& host, const std::string& bundle) {
  const std::filesystem::path chosen =
      bundle.empty() ? findBundle() : std::filesystem::path(bundle);
  if (chosen.empty()) {
    throw Error(Fault::BadInput, "there is no bundle to copy; name one with --bundle. {}",
                kNoBundleAdvice);
  }
  ProgressLine line;
  copyBundle(chosen, {host}, line.sink());
  tell(fmt::format("Copied Streamscope to {} on {}.", describeRemoteBundleFolder(), host));
  return 0;
}

int offeringBundle(const std::string& host, const std::function<int()>& command) {
  try {
    return command();
  } catch (const Error& error) {
    if (error.fault() != Fault::NotInstalled) {
      throw;
    }
    const std::filesystem::path bundle = findBundle();
    if (bundle.empty()) {
      throw Error(error.fault(),
                  "{}; 'streamscope deploy {} --bundle FILE' copies a bundle there, and {}",
                  error.what(), host, kNoBundleAdvice);
    }
    if (::isatty(STDIN_FILENO) == 0 || ::isatty(STDERR_FILENO) == 0 ||
        !userAgrees(fmt::format("{}. Copy {} to {} there?", error.what(), bundle.native(),
                                describeRemoteBundleFolder()))) {
      throw Error(error.fault(), "{}; 'streamscope deploy {}' copies this one there", error.what(),
                  host);
    }
  }
  deploy(host, {});
  return command();
}

}  // namespace streamscope::cli
