#include "core/5_timeline/flaws.h"

#include <ranges>

#include "core/4_scenario/traces/labels.h"
#include "core/5_timeline/lookup.h"

namespace streamscope {

Flaw flawOf(const TimelineModel& model, const Problem& problem) {
  Flaw flaw{.message = problem.message};
  for (const Problem::Party& party : problem.parties) {
    if (const auto item = workOf(model, findCall(model.trace(), party.position))) {
      flaw.items.push_back(*item);
    }
  }
  return flaw;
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

std::vector<Flaw> flawsOf(const TimelineModel& model, std::span<const Problem> problems) {
  std::vector<Flaw> flaws;
  const auto addFirstOf = [&](const auto& found) {
    for (const auto& each : found | std::views::take(kMostFlaws)) {
      flaws.push_back(flawOf(model, each));
    }
  };
  addFirstOf(problems);
  if (model.run()) {
    addFirstOf(model.analysis().races);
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

}  // namespace streamscope
