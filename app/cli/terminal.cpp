#include "app/cli/terminal.h"

#include <chrono>
#include <cstdio>

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "core/base/environment.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/formats/open_trace.h"
#include "core/scenario/value.h"

namespace streamscope::cli {
namespace {

constexpr const char* kClearLine = "\r\x1B[K";

bool isCapableTerminal(int descriptor) {
  return ::isatty(descriptor) != 0 && environmentVariable("TERM") != "dumb";
}

}  // namespace

void print(std::string_view text) {
  writeAll(STDOUT_FILENO, text, "the output");
}

void tell(std::string_view line) {
  std::fputs((printable(line) + "\n").c_str(), stderr);
}

Terminal outputTerminal() {
  Terminal terminal{.colour = isCapableTerminal(STDOUT_FILENO) &&
                              environmentVariable("NO_COLOR").empty()};
  if (winsize size{}; ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
    terminal.columns = size.ws_col;
  }
  return terminal;
}

ProgressLine::~ProgressLine() {
  if (shown_) {
    std::fputs(kClearLine, stderr);
  }
}

void ProgressLine::show(const Progress& progress) {
  if (isCapableTerminal(STDERR_FILENO)) {
    std::fputs((kClearLine + printable(progress.activity) + "…").c_str(), stderr);
    shown_ = true;
  } else if (alsoInLogs_) {
    tell(progress.activity);
  }
}

Trace openWithProgress(const std::string& file) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point noticed = Clock::now() + std::chrono::milliseconds(300);
  ProgressLine line;
  return openTrace(file, ReadMonitor([&](const Progress& progress) {
                     if (Clock::now() > noticed) {
                       line.show(progress);
                     }
                   }));
}

Nanos parseTime(std::string_view option, std::string_view text) {
  try {
    const Nanos time = Value::literal(text).asTime();
    if (time < 0) {
      throw ValueError("a time cannot be negative");
    }
    return time;
  } catch (const ValueError& error) {
    throw Error(Fault::BadInput, fmt::format("{}: {}", option, error.what()));
  }
}

}  // namespace streamscope::cli
