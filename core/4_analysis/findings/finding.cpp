#include "core/4_analysis/findings/finding.h"

#include <algorithm>

#include "core/4_analysis/findings/detectors.h"

namespace streamscope {

std::string_view titleOf(FindingKind kind) {
  return detect::detectorOf(kind).title;
}

std::string messageOf(const Finding& finding, const Trace& trace) {
  return detect::detectorOf(finding.kind).describe(finding, trace);
}

const Finding* findingOf(const std::vector<Finding>& findings, FindingKind kind) {
  const auto found = std::ranges::find(findings, kind, &Finding::kind);
  return found == findings.end() ? nullptr : &*found;
}

}  // namespace streamscope
