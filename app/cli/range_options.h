#pragma once

#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/4_analysis/range_choice.h"

namespace streamscope::cli {

/// Throws an `Error` that names the option.
inline RangeChoice rangeOf(const RangeOptions& options) {
  const auto timeIn = [](std::string_view option, const std::string& text) {
    return text.empty() ? std::nullopt : std::optional(parseTime(option, text));
  };
  return {timeIn("--from", options.from), timeIn("--to", options.to), options.range};
}

}  // namespace streamscope::cli
