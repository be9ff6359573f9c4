#include "core/7_session/web/finding_data.h"

#include <numeric>
#include <ranges>

#include "core/4_analysis/verdict.h"
#include "core/4_scenario/check/check.h"
#include "core/5_timeline/flaws.h"
#include "core/5_timeline/lookup.h"
#include "core/7_session/web/run_data.h"

namespace streamscope::web {
namespace {

Json problemEntry(std::string_view title, std::string_view message, std::string_view advice,
                  const Json& cases) {
  return {
      {"kind", "problem"},  {"title", title},   {"saving", "a problem"},  {"matters", true},
      {"message", message}, {"advice", advice}, {"sites", Json::array()}, {"count", cases.size()},
      {"cases", cases},     {"shown", 0}};
}

Json casesOf(const Flaw& flaw, TimeRange view, const Selection& selection) {
  Json cases = Json::array();
  for (const Item& item : flaw.items) {
    cases.push_back({{"item", selection.numberOf(item)}, {"view", jsonOf(view)}});
  }
  return cases;
}

Json sitesOf(const Finding& finding, const Trace& trace, Frames& frames) {
  constexpr std::size_t kMostSites = 5;
  Json sites = Json::array();
  for (const Site& site : finding.sites | std::views::take(kMostSites)) {
    sites.push_back({{"share", shareOf(finding, site)},
                     {"place", describeSite(trace, site)},
                     {"frame", frames.numberOf(site.stack)}});
  }
  return sites;
}

/// `shown`, and the cases nearest to it that the page has. They are in order of time.
std::vector<Case> casesAround(const Case& shown, const Finding& finding, const TimelineModel& model,
                              const Selection& selection) {
  constexpr std::size_t kMostOthers = 499;
  std::vector<Case> cases;
  for (const Case each : finding.cases) {
    if (Case::fields(each) != Case::fields(shown)) {
      cases.push_back(each);
    }
  }
  std::ranges::stable_sort(
      cases, {}, [&](const Case& each) { return std::abs(each.time.start - shown.time.start); });
  cases.resize(std::min(cases.size(), kMostOthers));
  std::erase_if(cases, [&](const Case& each) {
    return selection.numberOf(itemOf(model, finding, each)) == kNoLink;
  });
  cases.push_back(shown);
  std::ranges::stable_sort(cases, {}, [](const Case& each) { return each.time.start; });
  return cases;
}

Json entryOf(const Finding& finding, const TimelineModel& model, const Selection& selection,
             Frames& frames) {
  const AnalysedTrace& run = *model.run();
  const Case shown = caseToShow(model, finding, std::nullopt);
  const std::string saving = savingOf(run, finding);
  Json entry{{"kind", nameOf(finding.phase)},
             {"title", titleOf(finding.kind)},
             {"saving", saving.empty() ? "nothing" : saving},
             {"matters", finding.matters()},
             {"message", messageOf(finding, run.trace)},
             {"advice", run.adviceFor(finding)},
             {"sites", sitesOf(finding, run.trace, frames)},
             {"count", finding.cases.size()}};
  Json cases = Json::array();
  for (const Case& each : casesAround(shown, finding, model, selection)) {
    if (Case::fields(each) == Case::fields(shown)) {
      entry["shown"] = cases.size();
    }
    const std::optional<Loop>& loop = model.analysis().loop;
    cases.push_back({{"item", selection.numberOf(itemOf(model, finding, each))},
                     {"view", jsonOf(finding.phase == Phase::Steady
                                         ? loop->timeOf(loop->iterationAt(
                                               std::midpoint(each.time.start, each.time.end)))
                                         : each.time)}});
  }
  entry["cases"] = std::move(cases);
  return entry;
}

}  // namespace

Json findingsOf(const TimelineModel& model, std::span<const Problem> problems,
                const Selection& selection, Frames& frames) {
  Json entries = Json::array();
  for (const Problem& problem : problems | std::views::take(kMostFlaws)) {
    const Flaw flaw = flawOf(model, problem);
    entries.push_back(problemEntry(titleOf(problem.kind), problem.message, problem.fix,
                                   casesOf(flaw, model.extent(), selection)));
  }
  for (const ReportedRace& race : model.analysis().races) {
    const Flaw flaw = flawOf(model, race);
    entries.push_back(problemEntry(race.title(), race.message, race.fix,
                                   casesOf(flaw, timeOf(model, flaw), selection)));
  }
  const std::vector<std::string> hangs = hangLines(*model.run());
  for (std::size_t i = 0; i < hangs.size(); ++i) {
    const Json only{{"item", kNoLink}, {"view", jsonOf(model.analysis().job->hangs[i].time)}};
    entries.push_back(problemEntry("A hang", hangs[i], "", Json::array({only})));
  }
  for (const Finding& finding : model.analysis().findings) {
    entries.push_back(entryOf(finding, model, selection, frames));
  }
  return entries;
}

}  // namespace streamscope::web
