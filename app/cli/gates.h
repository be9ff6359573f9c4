#pragma once

#include <string_view>

#include "core/1_base/error.h"
#include "core/3_trace/trace.h"

namespace streamscope::cli {

/// What is missing from a trace could hold the finding or the time that an option looks for, so
/// the option can neither pass nor fail it. Throws `Error`.
inline void requireComplete(const Trace& trace, std::string_view option, std::string_view name) {
  if (!trace.info.isComplete()) {
    throw Error(Fault::BadInput, "{} cannot judge {}, as it is incomplete: {}", option, name,
                trace.info.firstLoss()->text);
  }
}

}  // namespace streamscope::cli
