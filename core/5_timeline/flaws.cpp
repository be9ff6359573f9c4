#include "core/5_timeline/flaws.h"

#include "core/4_scenario/traces/labels.h"
#include "core/5_timeline/lookup.h"

namespace streamscope {

constexpr std::size_t kMostMarked = 20;

std::vector<Flaw> flawsOf(const TimelineModel& model, std::span<const Problem> problems) {
  std::vector<Flaw> flaws;
  for (const Problem& problem : problems.first(std::min(problems.size(), kMostMarked))) {
    Flaw& flaw = flaws.emplace_back(Flaw{.message = problem.message});
    for (const Problem::Party& party : problem.parties) {
      if (const auto item = workOf(model, findCall(model.trace(), party.position))) {
        flaw.items.push_back(*item);
      }
    }
  }
  return flaws;
}

TimeRange timeOf(const TimelineModel& model, const Flaw& flaw) {
  TimeRange time = flaw.items.empty() ? model.extent() : model.timeOf(flaw.items.front());
  for (const Item& item : flaw.items) {
    time = {std::min(time.start, model.timeOf(item).start),
            std::max(time.end, model.timeOf(item).end)};
  }
  return time;
}

Flaw flawOf(const TimelineModel& model, const ReportedRace& race) {
  Flaw flaw{.message = race.message};
  for (const OpId op : {race.example.firstOp, race.example.secondOp}) {
    if (const std::optional<Item> item = op ? model.find(op) : std::nullopt) {
      flaw.items.push_back(*item);
    }
  }
  return flaw;
}

std::vector<Flaw> flawsOfRaces(const TimelineModel& model) {
  std::vector<Flaw> flaws;
  for (std::size_t i = 0; model.run() && i < std::min(model.analysis().races.size(), kMostMarked);
       ++i) {
    flaws.push_back(flawOf(model, model.analysis().races[i]));
  }
  return flaws;
}

}  // namespace streamscope
