#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/4_analysis/figures/timers.h"
#include "core/7_session/run/backend.h"

namespace streamscope {

struct SweepAxis {
  std::string parameter;
  std::vector<std::string> values;
};

/// Reads "chunks=1,2,4". A comma inside `$( )` parts nothing. Throws `Error`.
SweepAxis parseSweepAxis(std::string_view text);

struct SweepPoint {
  std::vector<std::string> values;  ///< One for each axis.
  std::optional<Nanos> wall;        ///< Absent if it deadlocks.
  std::vector<TimerTotal> timers;
  std::vector<ProblemKind> problems;  ///< Each kind once.
};

/// `choices`, with the point's values in place of any that they gave the same parameters.
Choices choicesAt(const SweepPoint& point, const std::vector<SweepAxis>& axes, Choices choices);

struct Sweep {
  std::string title;
  SourceKind source = SourceKind::Simulated;  ///< Of every point.
  std::string device;
  std::vector<SweepAxis> axes;
  std::vector<SweepPoint> points;  ///< Every combination; the first axis changes fastest.
  std::string notice;              ///< As in `RunResult`.
  std::optional<Error> failure;    ///< What ended it early. The points before it stand.

  [[nodiscard]] std::string provenance() const {
    return std::string(nameOf(source)) + " on " + device;
  }
};

inline constexpr std::size_t kMostSweepPoints = 10'000;

/// Throws `Error`, before it runs anything, if any combination of values is a mistake. `keep` is
/// given the run of each point in turn.
Sweep runSweep(const RunRequest& request, RunTarget target, std::vector<SweepAxis> axes,
               const RunControls& controls = {}, const std::function<void(RunResult)>& keep = {});

}  // namespace streamscope
