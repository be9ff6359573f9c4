#pragma once

#include <map>
#include <set>

#include "core/6_experiment/fix/remedy.h"

namespace streamscope::fix {

/// What the steps of a scenario did in a run, for edits that change many of them at once.
class StepUses {
 public:
  explicit StepUses(const Subject& subject);

  /// The steps for all of whose calls `isWanted(call)` holds.
  [[nodiscard]] std::set<StepId> stepsWhere(const auto& isWanted) const {
    std::set<StepId> steps;
    for (const auto& [step, calls] : calls_) {
      if (std::ranges::all_of(calls, [&](const program::Call* call) { return isWanted(*call); })) {
        steps.insert(step);
      }
    }
    return steps;
  }

  [[nodiscard]] std::size_t callsOf(StepId step) const { return calls_.at(step).size(); }

  /// Short `host` steps that touch no memory. They stand for the code that makes the next call.
  [[nodiscard]] const std::set<StepId>& dispatch() const { return dispatch_; }

  /// Whether only copies and memsets touch the buffers of a copy, so that no result can depend on
  /// it.
  [[nodiscard]] bool isInert(const program::Copy& copy) const {
    return !used_.contains(copy.from.buffer) && !used_.contains(copy.to.buffer);
  }

 private:
  std::map<StepId, std::vector<const program::Call*>> calls_;
  std::set<StepId> dispatch_;
  std::set<Index<program::Buffer>> used_;
};

/// Removes `doomed`, each with the steps of `dispatch` that lead up to it.
void removeWithDispatch(std::vector<Step>& steps, const std::set<StepId>& doomed,
                        const std::set<StepId>& dispatch);

}  // namespace streamscope::fix
