#pragma once

#include <string>
#include <vector>

#include "core/4_analysis/comparison.h"
#include "core/7_session/report/report.h"
#include "core/7_session/report/text_style.h"
#include "core/7_session/sweep/sweep.h"

// The reports as text. json_report.h has the same reports for scripts.
namespace streamscope {

std::string textReport(const Report& report, bool ops, const TextStyle& style);

/// Two for each problem, as far as a person would read. They are not yet safe for a terminal.
std::vector<std::string> problemLines(const std::vector<Problem>& problems);

/// The report of a program's check. They are not yet safe for a terminal.
std::vector<std::string> checkLines(const Trace& trace, const std::vector<ReportedRace>& races);

/// A line for each finding that matters, after the verdict if there is one.
std::vector<std::string> findingLines(const AnalysedTrace& run);

/// The critical path, the longest waits, and every finding and problem with its fixes.
std::string explanation(const Report& report, const TextStyle& style);

/// The figures of the ranks and of their collectives. Empty unless the run is a job's.
std::string jobTables(const AnalysedTrace& run);

/// A line for each host thread, stream and device's overlap, with an axis and a legend. Each kind
/// of work has its own character, so it reads without colour. The axis is at least `length` long.
std::string textTimeline(const Trace& trace, const TextStyle& style, Nanos length = 0);

/// Both timelines on one scale, and the findings and operations that changed.
std::string textComparison(const AnalysedTrace& before, const AnalysedTrace& after,
                           const Comparison& comparison, const TextStyle& style);

/// A table with one row for each point.
std::string textSweep(const Sweep& sweep);

}  // namespace streamscope
