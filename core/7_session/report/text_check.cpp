#include <fmt/core.h>

#include "core/1_base/text.h"
#include "core/3_trace/names.h"
#include "core/7_session/report/text_report.h"

namespace streamscope {
namespace {

constexpr std::size_t kMostInCheck = 20;

void addUnknownKernels(const Trace& trace, std::vector<std::string>& lines) {
  std::size_t listed = 0;
  for (const CheckedKernel kernel : trace.checkedKernels) {
    if (kernel.coverage == Coverage::Unknown && listed++ < kMostInCheck) {
      lines.push_back(fmt::format("not checked: {} of '{}'",
                                  counted(kernel.launches, "launch", "launches"),
                                  shortName(trace.strings[kernel.label])));
    }
  }
}

}  // namespace

std::vector<std::string> checkLines(const Trace& trace, const std::vector<ReportedRace>& races) {
  std::vector<std::string> lines;
  for (const ReportedRace& race : std::span(races).first(std::min(races.size(), kMostInCheck))) {
    lines.push_back(fmt::format("{}: {}", lowerCase(race.title()), race.message));
    lines.push_back("  " + race.fix);
  }
  if (races.size() > kMostInCheck) {
    lines.push_back(fmt::format("and {}, which --report lists",
                                counted(races.size() - kMostInCheck, "more race")));
  }
  addUnknownKernels(trace, lines);
  for (const std::string& loss : StoredWarnings::of(trace.info.warnings).losses) {
    lines.push_back("note: " + loss);
  }
  lines.push_back(fmt::format("Kernels: {} instrumented, {} known by their arguments, {} unknown",
                              launchesWith(trace, Coverage::Instrumented),
                              launchesWith(trace, Coverage::ByArguments),
                              launchesWith(trace, Coverage::Unknown)));
  if (!races.empty()) {
    lines.push_back(counted(races.size(), "race"));
  } else {
    lines.emplace_back(wasFullyChecked(trace) ? "no races"
                                              : "no race was found, but not all was checked");
  }
  return lines;
}

}  // namespace streamscope
