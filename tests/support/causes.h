#pragma once

#include <string>
#include <vector>

#include <fmt/format.h>

#include "core/4_analysis/analysis.h"

namespace streamscope::test {

/// Of the operations from `first` on: "launch, event_wait<0, sm_resources<1?". A number is the
/// blocker's, counted from `first` too, and "?" marks what is inferred.
inline std::string causesIn(const Trace& trace, std::uint32_t first = 0) {
  const Waits waits = analyse(trace).waits;
  std::vector<std::string> causes;
  for (std::uint32_t id = first; id < trace.ops.size(); ++id) {
    const Wait release = waits.releaseOf(OpId(id));
    // After a launch or a callback a host thread releases the work, and is now and then late.
    const bool isOfHost = release.cause == Cause::Launch ||
                          (release.blocker && trace.ops[release.blocker].kind == OpKind::Callback);
    const bool isMarked = release.evidence == Evidence::Inferred && !isOfHost;
    causes.push_back(
        fmt::format("{}{}{}", nameOf(release.cause),
                    release.blocker ? fmt::format("<{}", release.blocker.value() - first) : "",
                    isMarked ? "?" : ""));
  }
  return fmt::format("{}", fmt::join(causes, ", "));
}

inline std::vector<FindingKind> findingsIn(const Trace& trace) {
  std::vector<FindingKind> kinds;
  for (const Finding& finding : analyse(trace).findings) {
    kinds.push_back(finding.kind);
  }
  return kinds;
}

}  // namespace streamscope::test
