#include "app/cli/terminal.h"

#include <cstdio>

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "core/1_base/environment.h"
#include "core/1_base/files.h"
#include "core/1_base/text.h"
#include "core/1_base/value.h"
#include "core/7_session/job/open_traces.h"

namespace streamscope::cli {

bool isCapableTerminal(int descriptor) {
  return ::isatty(descriptor) != 0 && environmentVariable("TERM") != "dumb";
}

void print(std::string_view text) {
  ProgressLine::clearFor([&] { writeAll(STDOUT_FILENO, text, "the output"); });
}

void tell(std::string_view line) {
  ProgressLine::clearFor([&] { std::fputs((printable(line) + "\n").c_str(), stderr); });
}

void tellNotes(std::span<const std::string> warnings, std::string_view prefix) {
  for (const std::string& warning : warnings) {
    tell(fmt::format("note: {}{}", prefix, warning));
  }
}

TextStyle outputStyle() {
  TextStyle style{.colour =
                      isCapableTerminal(STDOUT_FILENO) && environmentVariable("NO_COLOR").empty()};
  if (winsize size{}; ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
    style.columns = size.ws_col;
  }
  return style;
}

Trace openWithProgress(const std::vector<std::string>& paths) {
  ProgressLine line("reading the trace");
  return openWholeTrace(std::vector<std::filesystem::path>(paths.begin(), paths.end()),
                        line.sink());
}

std::shared_ptr<const AnalysedTrace> analyseWithProgress(const std::vector<std::string>& paths) {
  ProgressLine line("reading the trace");
  const OpenedTraces opened =
      openTraces(std::vector<std::filesystem::path>(paths.begin(), paths.end()), line.sink());
  line.show({.activity = "analysing"});
  return opened.analysed();
}

Nanos parseTime(std::string_view option, std::string_view text) {
  try {
    const Nanos time = Value::literal(text).asTime();
    if (time < 0) {
      throw ValueError("a time cannot be negative");
    }
    return time;
  } catch (const ValueError& error) {
    throw Error(Fault::BadInput, "{}: {}", option, error.what());
  }
}

}  // namespace streamscope::cli
