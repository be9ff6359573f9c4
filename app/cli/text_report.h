#pragma once

#include <string>
#include <vector>

#include "app/cli/report.h"
#include "app/cli/terminal.h"

namespace streamscope::cli {

std::string textReport(const Report& report, bool ops, const Terminal& terminal);

/// Two for each problem, as far as a person would read. They are not yet safe for a terminal.
std::vector<std::string> problemLines(const std::vector<Problem>& problems);

}  // namespace streamscope::cli
