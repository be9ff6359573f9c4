#pragma once

#include <string>

#include "app/cli/terminal.h"
#include "core/analysis/expectations.h"
#include "core/trace/trace.h"

namespace streamscope::cli {

/// The summary, the timeline and the expectations; with `ops`, a table of the operations too.
std::string textReport(const Trace& trace, bool isRecording, const Verdicts& verdicts, bool ops,
                       const Terminal& terminal);

}  // namespace streamscope::cli
