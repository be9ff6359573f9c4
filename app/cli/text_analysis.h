#pragma once

#include <string>

#include "app/cli/report.h"
#include "app/cli/terminal.h"

// Causes and findings as text.
namespace streamscope::cli {

/// A line for each finding that matters.
std::vector<std::string> findingLines(const AnalysedTrace& run);

/// The critical path, the longest waits, and every finding and problem with its fixes.
std::string explanation(const Report& report, const Terminal& terminal);

}  // namespace streamscope::cli
