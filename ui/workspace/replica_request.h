#pragma once

#include <memory>
#include <optional>
#include <string>

#include <QString>

#include "core/4_analysis/findings/finding.h"
#include "core/4_analysis/findings/races.h"

namespace streamscope {

/// Which part of a trace to make a scenario of, and why.
struct ReplicaRequest {
  std::optional<TimeRange> range;          ///< With none, all of it.
  std::shared_ptr<const Finding> finding;  ///< Whose fix is to be tried.
  /// Whether `range` is to grow to hold all the finding's cases, if they fit.
  bool mayGrow = false;
  std::shared_ptr<const ReportedRace> race;  ///< If set, the scenario has only its two operations.
};

struct MadeReplica {
  std::string text;
  QString notice;  ///< What part it is of, and where it is unlike the trace.
};

/// Slow. Throws `Error`.
MadeReplica makeReplica(const Trace& trace, const ReplicaRequest& request);

}  // namespace streamscope
