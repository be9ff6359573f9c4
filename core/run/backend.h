#pragma once

#include <cstdint>
#include <string>

#include "core/run/worker_client.h"

namespace streamscope {

enum class Backend : std::uint8_t {
  Auto,  ///< The GPU if there is one, or else a lesson's recording of the very same calls.
  Gpu,   ///< Never falls back.
};
constexpr auto enumNames(Backend /*tag*/) {
  return makeNames("auto", "gpu");
}

struct RunResult {
  RunOutcome outcome;
  /// Set if the trace is a recording rather than a run made now. It says so, and why, for the user.
  std::string recordingNotice;
};

/// Checks the scenario, and then runs it. Every failure comes back in the outcome.
RunResult runScenario(const RunRequest& request, Backend backend, const RunControls& controls = {});

}  // namespace streamscope
