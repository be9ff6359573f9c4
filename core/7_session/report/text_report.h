#pragma once

#include <string>
#include <vector>

#include "core/7_session/report/report.h"
#include "core/7_session/report/text_style.h"

namespace streamscope {

std::string textReport(const Report& report, bool ops, const TextStyle& style);

/// Two for each problem, as far as a person would read. They are not yet safe for a terminal.
std::vector<std::string> problemLines(const std::vector<Problem>& problems);

}  // namespace streamscope
