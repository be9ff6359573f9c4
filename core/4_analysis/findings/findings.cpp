#include "core/4_analysis/findings/findings.h"

#include <algorithm>
#include <array>

#include "core/4_analysis/findings/detectors.h"

namespace streamscope {
namespace {

struct Detector {
  std::string_view title;
  detect::Cases (*find)(const detect::Evidence&);
};

/// In the order of `FindingKind`.
constexpr std::array<Detector, kEnumNames<FindingKind>.size()> kDetectors{{
    {"Pageable memory", detect::pageableCopies},
    {"The default stream", detect::defaultStreamWaits},
    {"A hidden sync", detect::implicitSyncs},
    {"An early sync", detect::earlySyncs},
    {"One stream for all", detect::singleStream},
    {"Blocking launches", detect::blockingLaunches},
    {"Bound by launches", detect::launchBound},
    {"A full launch queue", detect::fullLaunchQueue},
    {"A shared hardware queue", detect::falseDependencies},
    {"A busy copy engine", detect::copyEngineWaits},
    {"A full GPU", detect::fullGpu},
    {"Callbacks in the way", detect::callbackStalls},
    {"Lazy loading", detect::lazyLoads},
    {"Narrow rows", detect::stridedCopies},
    {"Small copies", detect::smallCopies},
    {"Page faults", detect::pageFaults},
}};

template <class Id>
void tidy(std::vector<Id>& ids) {
  if (!std::ranges::is_sorted(ids)) {
    std::ranges::sort(ids);
  }
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
}

}  // namespace

void detect::Cases::add(OpId op, CallId call, TimeRange time) {
  if (op) {
    finding.ops.push_back(op);
  }
  if (call) {
    finding.calls.push_back(call);
  }
  if (count++ == 0 || time.duration() > finding.place.duration()) {
    finding.place = time;
    finding.worstOp = call ? OpId() : op;
    finding.worstCall = call;
  }
  total += time.duration();
}

std::string_view titleOf(FindingKind kind) {
  return kDetectors.at(static_cast<std::size_t>(kind)).title;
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
  for (std::size_t kind = 0; kind < kDetectors.size(); ++kind) {
    detect::Cases cases = kDetectors.at(kind).find(seen);
    if (cases.count == 0) {
      continue;
    }
    Finding& finding = cases.finding;
    finding.kind = static_cast<FindingKind>(kind);
    finding.cost = std::min(whatIf.savingOf(cases.relief), cases.mostSaving.value_or(seen.wall));
    if (finding.cost >= cases.leastSaving) {
      tidy(finding.ops);
      tidy(finding.calls);
      findings.push_back(std::move(finding));
    }
  }
  std::ranges::stable_sort(findings, std::greater(), &Finding::cost);
  return findings;
}

}  // namespace streamscope
