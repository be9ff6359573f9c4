#include "app/cli/painter.h"

#include <fmt/core.h>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/installation.h"
#include "core/run/child_process.h"

namespace streamscope::cli {

void requirePainter() {
  if (!isPresent(installation::desktopProgram())) {
    throw Error(Fault::Machine,
                "pictures are drawn by streamscope-gui, which this build lacks; "
                "JSON and CSV work without it");
  }
}

void paint(const std::string& output, const std::string& theme,
           const std::vector<std::string>& arguments, std::string input) {
  requirePainter();
  std::vector<std::string> all{"-platform", "offscreen", "--picture=" + output, "--theme=" + theme};
  all.insert(all.end(), arguments.begin(), arguments.end());
  ChildProcess painter(installation::desktopProgram(), all, std::move(input));
  while (painter.exchange(std::chrono::seconds(1), [](std::string_view /*output*/) {})) {
  }
  const ChildProcess::Ending ending = painter.wait();
  if (ending.succeeded()) {
    return;
  }
  const std::string message(painter.lastError());
  for (const Fault fault : {Fault::BadInput, Fault::Machine}) {
    if (ending.exitCode == exitCode(fault)) {
      throw Error(fault, message);
    }
  }
  throw Error(Fault::Machine, fmt::format("streamscope-gui {}: {}", ending.describe(), message));
}

}  // namespace streamscope::cli
