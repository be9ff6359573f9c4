#pragma once

#include <span>
#include <string>
#include <string_view>

#include "app/cli/progress_line.h"
#include "core/1_base/units.h"
#include "core/4_analysis/analysis.h"
#include "core/7_session/report/text_style.h"
#include "core/7_session/run/job.h"

namespace streamscope::cli {

/// Results. Throws `Error` if they cannot be written.
void print(std::string_view text);

/// One line of a message for the user, made safe for a terminal.
void tell(std::string_view line);

/// Tells each warning as a note, after `prefix`.
void tellNotes(std::span<const std::string> warnings, std::string_view prefix = {});

/// The style that suits where the results are going.
TextStyle outputStyle();

/// Whether a descriptor is a terminal that knows colours, and can clear a line.
bool isCapableTerminal(int descriptor);

/// Opens a trace, and shows how far it is if that takes a while. Throws `Error`.
/// With all ranks of a job.
Trace openWithProgress(const std::vector<std::string>& paths);
/// With only some ranks of a large job.
std::shared_ptr<const AnalysedTrace> analyseWithProgress(const std::vector<std::string>& paths);

/// Reads an option's value such as "1.5ms". Throws an `Error` that names the option.
Nanos parseTime(std::string_view option, std::string_view text);

}  // namespace streamscope::cli
