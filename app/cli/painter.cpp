#include "app/cli/painter.h"

#include "app/cli/terminal.h"
#include "core/1_base/error.h"
#include "core/1_base/files.h"
#include "core/1_base/installation.h"
#include "core/1_base/process/child_process.h"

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
  ProgressLine line("drawing");
  std::string unread;
  const ByteSink relay = [&](std::string_view piece) {
    unread += piece;
    for (std::size_t end = unread.find('\n'); end != std::string::npos; end = unread.find('\n')) {
      const std::string text = unread.substr(0, end);
      text.starts_with("note: ") ? tell(text) : line.show({.activity = text});
      unread.erase(0, end + 1);
    }
  };
  while (painter.exchange(std::chrono::seconds(1), relay)) {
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
  throw Error(Fault::Machine, "streamscope-gui {}: {}", ending.describe(), message);
}

}  // namespace streamscope::cli
