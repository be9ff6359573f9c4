#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "core/3_trace/trace.h"

// What the fuzzers share. An `Error` is a clear refusal; anything else that goes wrong is a
// finding.
namespace streamscope::fuzz {

/// Between the bare messages of a trace.
inline constexpr std::string_view kSeparator = "\n-next-\n";

/// Each fuzzer defines this.
void tryInput(std::string_view bytes);

void require(bool holds, const char* what);

/// Does with a trace what the commands do with one that they have opened.
void exercise(Trace trace);

/// Opens a file with these contents, and exercises the trace.
void exerciseFile(std::string_view contents);

}  // namespace streamscope::fuzz
