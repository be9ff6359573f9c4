#pragma once

#include <string>

#include "core/3_trace/trace.h"

namespace streamscope {

/// The first way in which `trace` breaks a promise of rows.h, or empty if it keeps them all. Every
/// reader checks this, so that nothing after it has to.
std::string findInconsistency(const Trace& trace);

/// Which of the limits on GPUs, processes, streams and threads it is past; empty if none.
std::string findExcess(const Trace& trace);

/// Throws `FormatError` if `findInconsistency` finds one.
Trace validated(Trace trace);

}  // namespace streamscope
