#include "core/4_analysis/findings/find_findings.h"

#include <algorithm>

#include "core/4_analysis/findings/blame.h"

namespace streamscope {
namespace {

template <class Id>
void sortAndDeduplicate(std::vector<Id>& ids) {
  if (!std::ranges::is_sorted(ids)) {
    std::ranges::sort(ids);
  }
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
}

std::optional<Finding> findOne(FindingKind kind, const detect::Evidence& seen, WhatIf& whatIf,
                               const std::vector<Finding>& earlier) {
  detect::Detection found = detect::detectorOf(kind).find(seen);
  if (found.count() == 0) {
    return std::nullopt;
  }
  Finding& finding = found.finding;
  const WhatIf::Saving saving = whatIf.savingOf(found.relief);
  finding.kind = kind;
  finding.phase = seen.scope.phase();
  finding.outOf = seen.wall;
  finding.cost =
      std::min(found.saving.value_or(seen.scope.isSteady() ? saving.steady : saving.wall),
               found.mostSaving.value_or(seen.wall));
  if (const Finding* first = found.yieldsTo ? findingOf(earlier, *found.yieldsTo) : nullptr;
      first != nullptr && 3 * first->cost > 2 * finding.cost) {
    finding.cost = std::min(finding.cost, first->cost);
  }
  if (finding.cost < found.leastSaving) {
    return std::nullopt;
  }
  sortAndDeduplicate(finding.ops);
  sortAndDeduplicate(finding.calls);
  return std::move(finding);
}

}  // namespace

std::vector<Finding> findFindings(const detect::Facts& facts, const std::optional<Loop>& loop) {
  const Trace& trace = facts.trace;
  const Waits& waits = facts.waits;
  const auto evidence = [&](const detect::Scope& scope, Nanos time) {
    return detect::Evidence{facts, scope, time};
  };
  const Nanos wall = extentOf(trace).duration();
  const detect::Evidence main =
      loop ? evidence({trace, waits, *loop, Phase::Steady}, loop->steady().duration())
           : evidence({trace, waits}, wall);
  WhatIf whatIf(trace, facts.graph, waits, loop);
  const Blame blame(trace);
  std::vector<Finding> findings;
  for (std::size_t i = 0; i < kEnumNames<FindingKind>.size(); ++i) {
    const auto kind = static_cast<FindingKind>(i);
    std::optional<Finding> finding = findOne(kind, main, whatIf, findings);
    // What costs the loop next to nothing must not hide what the same thing costs at start-up.
    if (loop && (!finding || finding->cost < finding->outOf / 1000)) {
      std::optional<Finding> outside =
          findOne(kind, evidence({trace, waits, *loop, Phase::StartUp}, wall), whatIf, findings);
      if (outside && (!finding || outside->cost > finding->outOf / 1000)) {
        finding = std::move(outside);
      }
    }
    if (finding) {
      blame.addSitesTo(*finding);
      findings.push_back(std::move(*finding));
    }
  }
  std::ranges::stable_sort(
      findings, {}, [](const Finding& finding) { return std::pair(finding.phase, -finding.cost); });
  return findings;
}

}  // namespace streamscope
