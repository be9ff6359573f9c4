#include "core/5_timeline/flaws.h"

#include "core/4_scenario/traces/labels.h"
#include "core/5_timeline/lookup.h"

namespace streamscope {

std::vector<Flaw> flawsOf(const TimelineModel& model, std::span<const Problem> problems) {
  constexpr std::size_t kMostMarked = 20;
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

}  // namespace streamscope
