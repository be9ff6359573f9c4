#pragma once

#include <optional>
#include <vector>

#include "core/4_analysis/analysis.h"
#include "core/4_analysis/site_changes.h"

namespace streamscope {

/// What changed from one run to another. Both count their time from their own start.
struct Comparison {
  /// How one operation fared in one run.
  struct Outcome {
    OpId op;
    Nanos start = 0;
    Nanos duration = 0;
    Nanos waited = 0;
    Cause cause = Cause::Unknown;
  };
  /// The nth operation of a kind and a label in one run is the nth in the other.
  struct OpChange {
    std::optional<Outcome> before;
    std::optional<Outcome> after;

    [[nodiscard]] bool changedCause() const {
      return before && after && before->cause != after->cause;
    }
    /// How much its wait and its duration changed, together; all of them if only one run has it.
    [[nodiscard]] Nanos size() const;
  };
  /// What a fix could save in each run, where that has the finding. If iterations are compared, it
  /// is the saving in one, and only findings of the steady state count.
  struct FindingChange {
    FindingKind kind = FindingKind::PageableCopy;
    std::optional<Nanos> before;
    std::optional<Nanos> after;

    /// "gone", "new" or "kept".
    [[nodiscard]] std::string_view verdict() const;
  };

  Nanos wallBefore = 0;
  Nanos wallAfter = 0;
  std::vector<OpChange> ops;            ///< In the order of the first run, and then of the second.
  std::vector<FindingChange> findings;  ///< With the largest change first.

  /// The mean iteration of each run, if both have a loop.
  std::optional<std::pair<Nanos, Nanos>> iterations;
  std::vector<SiteChange> sites;

  /// Of the iterations, or else of the wall times. Positive if the second run is slower, and 0 if
  /// the first is empty.
  [[nodiscard]] double slowerByPercent() const;
};

/// O(n).
Comparison compare(const AnalysedTrace& before, const AnalysedTrace& after);

/// "5.41 ms → 4.2 ms, 22% less time".
std::string describeChange(Nanos before, Nanos after);

}  // namespace streamscope
