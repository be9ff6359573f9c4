#include "ui/workspace/shown_run.h"

#include <algorithm>

namespace streamscope {

void ShownRun::take(RunResult& result, Grouping grouping) {
  problems = result.problems;
  if (std::optional<Trace> trace = std::exchange(result.outcome.trace, std::nullopt)) {
    timeline = std::make_shared<const TimelineModel>(std::move(*trace), grouping);
  }
}

StepId ShownRun::documentStep(StepId traceStep) const {
  return traceStep.value() < steps.size() ? steps[traceStep.value()] : StepId();
}

StepId ShownRun::documentStep(const Item& item) const {
  return documentStep(timeline->trace().stepOf(timeline->callOf(item)));
}

std::vector<StepId> ShownRun::traceSteps(const std::set<StepId>& documentSteps) const {
  std::vector<StepId> result;
  for (const StepId traced : Indices<Step>(steps.size())) {
    if (documentSteps.contains(documentStep(traced))) {
      result.push_back(traced);
    }
  }
  return result;
}

void RunHistory::add(const ShownRun& run) {
  constexpr std::size_t kMostRunsKept = 30;
  constexpr std::size_t kMostOlderOperations = 2'000'000;
  if (locate(run.timeline->run().get()) != entries_.end()) {
    return;
  }
  entries_.insert(entries_.begin(), {entries_.empty() ? 1 : entries_.front().number + 1, run});
  // The last two stay whatever their size, to be compared.
  std::size_t kept = std::min<std::size_t>(entries_.size(), 2);
  for (std::size_t operations = 0; kept < std::min(entries_.size(), kMostRunsKept); ++kept) {
    operations += entries_[kept].run.timeline->trace().ops.size();
    if (operations > kMostOlderOperations) {
      break;
    }
  }
  entries_.resize(kept);
}

const ShownRun* RunHistory::find(const ScenarioSource& source) const {
  const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
    return entry.run.source.choices == source.choices && entry.run.source.text == source.text &&
           !entry.run.timeline->trace().info.scenario.text.empty();
  });
  return found == entries_.end() ? nullptr : &found->run;
}

const ShownRun* RunHistory::before(const AnalysedTrace* run) const {
  const auto own = locate(run);
  const auto found = own == entries_.end() ? entries_.begin() : own + 1;
  return found == entries_.end() ? nullptr : &found->run;
}

std::vector<RunHistory::Entry>::const_iterator RunHistory::locate(const AnalysedTrace* run) const {
  return std::ranges::find(entries_, run,
                           [](const Entry& entry) { return entry.run.timeline->run().get(); });
}

}  // namespace streamscope
