#pragma once

#include <optional>

#include "core/1_base/byte_sink.h"
#include "core/3_trace/trace.h"

namespace streamscope {

/// Writes a header and one row for each operation, or for each that touches `range`. Names that a
/// spreadsheet would run as a formula get a leading apostrophe.
void writeCsv(const Trace& trace, std::optional<TimeRange> range, const ByteSink& sink);

/// Text as one cell, which a spreadsheet will not take for a formula.
std::string csvCell(std::string_view text);

}  // namespace streamscope
