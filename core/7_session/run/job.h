#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/1_base/error.h"
#include "core/1_base/progress.h"
#include "core/3_trace/source.h"
#include "core/3_trace/trace.h"
#include "core/4_analysis/figures/summary.h"

namespace streamscope {

inline constexpr Nanos kDefaultTimeout = 30 * kSecond;
inline constexpr std::uint32_t kMostRuns = 1000;

struct RunRequest {
  ScenarioSource scenario;  ///< With no text, the worker only describes the GPU.
  std::uint32_t runs = 1;
  Nanos timeout = kDefaultTimeout;  ///< Of each run.
  /// Off, CUPTI is never started, and the trace holds only the runs' wall times.
  bool traced = true;
  /// If all goes well, the worker then waits for another request that suits it; see `WarmWorker`.
  bool stay = false;

  bool operator==(const RunRequest&) const = default;
};

/// A trace, a failure or both: a run that timed out keeps what it had done by then.
struct RunOutcome {
  std::optional<Trace> trace;
  std::optional<Error> failure;
};

/// For those with no use for part of a run. Throws its failure, if it has one.
inline Trace wholeTrace(RunOutcome outcome) {
  if (outcome.failure) {
    throw Error(*outcome.failure);
  }
  return std::move(*outcome.trace);
}

/// The trace of the median run, which then lists the wall times of all runs.
inline Trace medianRun(std::vector<Trace> runs, std::vector<Nanos> wallTimes) {
  Trace& median = runs[medianPosition(wallTimes)];
  median.info.runWallTimes = std::move(wallTimes);
  return std::move(median);
}

}  // namespace streamscope
