#include "core/4_analysis/comparison.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include <fmt/core.h>

namespace streamscope {
namespace {

double percentMore(Nanos before, Nanos after) {
  return before == 0 ? 0 : percentOf(after - before, before);
}

Comparison::Outcome outcomeOf(const AnalysedTrace& run, OpId id) {
  const Op op = run.trace.ops[id];
  const Waits& waits = run.analysis.waits;
  return {id, op.start, op.end - op.start, waits.totalOf(id), waits.releaseOf(id).cause};
}

std::vector<Comparison::OpChange> matchOps(const AnalysedTrace& before,
                                           const AnalysedTrace& after) {
  // The first run's operations of each name, as a chain from the earliest that is still unmatched.
  std::array<std::unordered_map<std::string_view, OpId>, kEnumNames<OpKind>.size()> firsts;
  const auto firstLike = [&](const Trace& trace, OpId id) -> OpId& {
    const Op op = trace.ops[id];
    return firsts.at(static_cast<std::size_t>(op.kind))[trace.strings[op.label]];
  };
  std::vector<Comparison::OpChange> changes(before.trace.ops.size());
  std::vector<OpId> nextLike(changes.size());
  for (std::size_t i = changes.size(); i-- > 0;) {
    changes[i].before = outcomeOf(before, OpId(i));
    nextLike[i] = std::exchange(firstLike(before.trace, OpId(i)), OpId(i));
  }
  for (const OpId id : after.trace.ops.ids()) {
    if (OpId& match = firstLike(after.trace, id)) {
      changes[match.value()].after = outcomeOf(after, id);
      match = nextLike[match.value()];
    } else {
      changes.push_back({.after = outcomeOf(after, id)});
    }
  }
  return changes;
}

}  // namespace

Nanos Comparison::OpChange::size() const {
  const Outcome was = before.value_or(Outcome());
  const Outcome is = after.value_or(Outcome());
  return std::abs(is.waited - was.waited) + std::abs(is.duration - was.duration);
}

std::string_view Comparison::FindingChange::verdict() const {
  if (before && after) {
    return "kept";
  }
  return before ? "gone" : "new";
}

double Comparison::slowerByPercent() const {
  return iterations ? percentMore(iterations->first, iterations->second)
                    : percentMore(wallBefore, wallAfter);
}

Comparison compare(const AnalysedTrace& before, const AnalysedTrace& after) {
  Comparison comparison{extentOf(before.trace).duration(), extentOf(after.trace).duration(),
                        matchOps(before, after)};
  if (before.analysis.loop && after.analysis.loop) {
    comparison.iterations = {before.analysis.loop->mean(), after.analysis.loop->mean()};
    comparison.sites = compareSites(before, after);
  }
  for (std::size_t i = 0; i < kEnumNames<FindingKind>.size(); ++i) {
    const auto kind = static_cast<FindingKind>(i);
    const auto costIn = [&](const AnalysedTrace& run) -> std::optional<Nanos> {
      const Finding* finding = findingOf(run.analysis.findings, kind);
      if (finding == nullptr) {
        return std::nullopt;
      }
      return comparison.iterations ? run.gainOf(*finding) : finding->cost;
    };
    if (costIn(before) || costIn(after)) {
      comparison.findings.push_back({kind, costIn(before), costIn(after)});
    }
  }
  std::ranges::stable_sort(comparison.findings, std::greater(), [](const auto& change) {
    return std::abs(change.after.value_or(0) - change.before.value_or(0));
  });
  return comparison;
}

std::string describeChange(Nanos before, Nanos after) {
  const double percent = percentMore(before, after);
  return fmt::format("{} → {}, {}", formatDuration(before), formatDuration(after),
                     std::abs(percent) < 0.05 ? "no change"
                                              : fmt::format("{:.1f}% {} time", std::abs(percent),
                                                            percent > 0 ? "more" : "less"));
}

}  // namespace streamscope
