
#include <algorithm>

#include <fmt/core.h>

#include "core/1_base/text.h"
#include "core/3_trace/names.h"
#include "core/3_trace/order/tolerances.h"
#include "core/3_trace/sites.h"
#include "core/7_session/report/text_report.h"

namespace streamscope {
namespace {

std::string changeOf(const Comparison::OpChange& change) {
  if (!change.before || !change.after) {
    return change.before ? "only before" : "only after";
  }
  const auto& [was, is] = std::pair(*change.before, *change.after);
  return fmt::format("waited {} → {}, took {} → {}, {}{}", formatDuration(was.waited),
                     formatDuration(is.waited), formatDuration(was.duration),
                     formatDuration(is.duration), nameOf(was.cause),
                     change.changedCause() ? fmt::format(" → {}", nameOf(is.cause)) : "");
}

std::string opChangeLines(const AnalysedTrace& before, const AnalysedTrace& after,
                          const Comparison& comparison) {
  constexpr std::size_t kMostChanges = 10;
  std::vector<const Comparison::OpChange*> changes;
  for (const Comparison::OpChange& change : comparison.ops) {
    if (change.size() > kNoticeable || !change.before || !change.after) {
      changes.push_back(&change);
    }
  }
  std::ranges::stable_sort(changes, std::greater(), &Comparison::OpChange::size);
  std::string text =
      fmt::format("\n{} of {} changed by over {}{}\n", changes.size(),
                  counted(comparison.ops.size(), "operation"), formatDuration(kNoticeable),
                  changes.size() > kMostChanges ? "; these most" : "");
  changes.resize(std::min(changes.size(), kMostChanges));
  for (const Comparison::OpChange* change : changes) {
    const Trace& trace = (change->before ? before : after).trace;
    const OpId op = (change->before ? change->before : change->after)->op;
    text += fmt::format("  {:<20}  {}\n", elided(printable(shortLabelOf(trace, op)), 20),
                        changeOf(*change));
  }
  return text;
}

std::string siteChangeLines(const Trace& before, const Trace& after, const Comparison& comparison,
                            Nanos iteration) {
  constexpr std::size_t kMostSites = 10;
  const auto timeOf = [](const auto& side) { return side ? formatDuration(side->time) : "-"; };
  std::string text;
  for (const SiteChange& change :
       std::span(comparison.sites).first(std::min(comparison.sites.size(), kMostSites))) {
    if (100 * std::abs(change.growth()) >= iteration) {
      text += fmt::format(
          "  {:>9} → {:<9}  {}\n", timeOf(change.before), timeOf(change.after),
          printable(change.after
                        ? describeFrame(after, change.after->site)
                        : describeFrame(before, change.before.value_or(SiteChange::Side()).site)));
    }
  }
  return text.empty() ? "" : "\nsites whose time in an iteration changed\n" + text;
}

}  // namespace

std::string textComparison(const AnalysedTrace& before, const AnalysedTrace& after,
                           const Comparison& comparison, const TextStyle& style) {
  const Nanos longer = std::max(comparison.wallBefore, comparison.wallAfter);
  std::string text;
  for (const auto& [name, run] : {std::pair("before", &before), {"after", &after}}) {
    text +=
        printable(fmt::format("{}: {} · {}", name, heading(run->trace), provenance(run->trace))) +
        "\n" + textTimeline(run->trace, style, longer) + "\n";
  }
  text += fmt::format("wall {}\n", describeChange(comparison.wallBefore, comparison.wallAfter));
  const auto& iterations = comparison.iterations;
  if (iterations) {
    text += fmt::format("iteration {}\n", describeChange(iterations->first, iterations->second));
  }
  if (!comparison.findings.empty()) {
    text += fmt::format("\nfindings, and what a fix could save{}\n",
                        iterations ? " in an iteration" : "");
  }
  const auto costOf = [](std::optional<Nanos> cost) { return cost ? formatDuration(*cost) : "-"; };
  for (const Comparison::FindingChange& change : comparison.findings) {
    text += fmt::format("  {:<4}  {:<21}  {} → {}\n", change.verdict(), nameOf(change.kind),
                        costOf(change.before), costOf(change.after));
  }
  return text + (iterations
                     ? siteChangeLines(before.trace, after.trace, comparison, iterations->first)
                     : opChangeLines(before, after, comparison));
}

}  // namespace streamscope
