#include "core/4_analysis/findings/finding.h"

#include <algorithm>
#include <stdexcept>

#include "core/4_analysis/findings/detectors.h"

namespace streamscope {
namespace {

const detect::Detector& detectorOf(FindingKind kind) {
  for (const std::span<const detect::Detector> group :
       {detect::hostDetectors(), detect::orderDetectors(), detect::transferDetectors()}) {
    if (const auto found = std::ranges::find(group, kind, &detect::Detector::kind);
        found != group.end()) {
      return *found;
    }
  }
  throw std::logic_error("no detector is listed for the finding " + std::string(nameOf(kind)));
}

template <class Id>
void sortAndDeduplicate(std::vector<Id>& ids) {
  if (!std::ranges::is_sorted(ids)) {
    std::ranges::sort(ids);
  }
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
}

}  // namespace

void detect::Detection::add(const Case& found) {
  if (found.op) {
    finding.ops.push_back(found.op);
  }
  if (found.call) {
    finding.calls.push_back(found.call);
  }
  if (finding.cases.empty() || found.time.duration() > finding.worst.time.duration()) {
    finding.worst = found;
  }
  finding.cases.add(found);
  finding.total += found.time.duration();
}

std::string_view titleOf(FindingKind kind) {
  return detectorOf(kind).title;
}

std::string messageOf(const Finding& finding, const Trace& trace) {
  return detectorOf(finding.kind).describe(finding, trace);
}

std::string_view adviceFor(FindingKind kind) {
  return detectorOf(kind).advice;
}

const Finding* findingOf(const std::vector<Finding>& findings, FindingKind kind) {
  const auto found = std::ranges::find(findings, kind, &Finding::kind);
  return found == findings.end() ? nullptr : &*found;
}

std::vector<Finding> findFindings(const Trace& trace, const Dependencies& graph, const Waits& waits,
                                  const CriticalPath& path) {
  const detect::Evidence seen{trace, graph, waits, path, extentOf(trace).duration()};
  WhatIf whatIf(trace, graph, waits);
  std::vector<Finding> findings;
  for (std::size_t kind = 0; kind < kEnumNames<FindingKind>.size(); ++kind) {
    detect::Detection found = detectorOf(static_cast<FindingKind>(kind)).find(seen);
    if (found.count() == 0) {
      continue;
    }
    Finding& finding = found.finding;
    finding.kind = static_cast<FindingKind>(kind);
    finding.cost = std::min(whatIf.savingOf(found.relief), found.mostSaving.value_or(seen.wall));
    if (finding.cost >= found.leastSaving) {
      sortAndDeduplicate(finding.ops);
      sortAndDeduplicate(finding.calls);
      findings.push_back(std::move(finding));
    }
  }
  std::ranges::stable_sort(findings, std::greater(), &Finding::cost);
  return findings;
}

}  // namespace streamscope
