#include "core/4_analysis/findings/find_findings.h"

#include <algorithm>

#include "core/1_base/parallel.h"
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

struct Candidate {
  Finding finding;
  std::optional<FindingKind> yieldsTo;
};

std::optional<Candidate> findOne(FindingKind kind, const detect::Evidence& seen, WhatIf& whatIf) {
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
  if (finding.cost < found.leastSaving) {
    return std::nullopt;
  }
  sortAndDeduplicate(finding.ops);
  sortAndDeduplicate(finding.calls);
  return Candidate{std::move(finding), found.yieldsTo};
}

std::optional<Candidate> findInAnyPhase(FindingKind kind, const detect::Facts& facts, Nanos wall,
                                        const std::optional<Loop>& loop, WhatIf& whatIf) {
  if (!loop) {
    return findOne(kind, {facts, {facts.trace, facts.waits}, wall}, whatIf);
  }
  const auto findIn = [&](Phase phase, Nanos time) {
    return findOne(kind, {facts, {facts.trace, facts.waits, *loop, phase}, time}, whatIf);
  };
  // What costs the loop next to nothing must not hide what the same thing costs at start-up.
  const Nanos nextToNothing = loop->steady().duration() / 1000;
  std::optional<Candidate> steady = findIn(Phase::Steady, loop->steady().duration());
  if (steady && steady->finding.cost >= nextToNothing) {
    return steady;
  }
  std::optional<Candidate> outside = findIn(Phase::StartUp, wall);
  return outside && (!steady || outside->finding.cost > nextToNothing) ? std::move(outside)
                                                                       : std::move(steady);
}

}  // namespace

std::vector<Finding> findFindings(const detect::Facts& facts, const std::optional<Loop>& loop,
                                  WhatIf& whatIf, std::size_t threads) {
  const Nanos wall = extentOf(facts.trace).duration();
  std::array<std::optional<Candidate>, kEnumNames<FindingKind>.size()> candidates;
  inParallel(candidates.size(), threads, [&](std::size_t kind) {
    candidates.at(kind) = findInAnyPhase(static_cast<FindingKind>(kind), facts, wall, loop, whatIf);
  });

  const Blame blame(facts.trace);
  std::vector<Finding> findings;
  for (std::optional<Candidate>& candidate : candidates) {
    if (!candidate) {
      continue;
    }
    auto& [finding, yieldsTo] = *candidate;
    if (const Finding* first = yieldsTo ? findingOf(findings, *yieldsTo) : nullptr;
        first != nullptr && 3 * first->cost > 2 * finding.cost) {
      finding.cost = std::min(finding.cost, first->cost);
    }
    blame.addSitesTo(finding);
    findings.push_back(std::move(finding));
  }
  std::ranges::stable_sort(
      findings, {}, [](const Finding& finding) { return std::pair(finding.phase, -finding.cost); });
  return findings;
}

}  // namespace streamscope
