#pragma once

#include <string>

#include "core/7_session/report/report.h"
#include "core/7_session/report/text_style.h"

// Causes and findings as text.
namespace streamscope {

/// "1.2 ms (30%)", or empty if a fix would save nothing.
std::string savingOf(const Finding& finding, Nanos wall);

/// A line for each finding that matters.
std::vector<std::string> findingLines(const AnalysedTrace& run);

/// The critical path, the longest waits, and every finding and problem with its fixes.
std::string explanation(const Report& report, const TextStyle& style);

}  // namespace streamscope
