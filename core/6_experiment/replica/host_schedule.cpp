#include "core/6_experiment/replica/host_schedule.h"

#include <algorithm>

#include "core/6_experiment/replica/work_steps.h"

namespace streamscope::replica {

void HostSchedule::add(Nanos time, std::vector<Step> steps) {
  // Calls that followed each other this closely need no step between them.
  constexpr Nanos kQuickestCall = 3 * kMicrosecond;
  const Nanos gap = std::max<Nanos>(time - due_, 0);
  if (!isPaced_ || gap > kQuickestCall * static_cast<Nanos>(callsSince_ + 1)) {
    steps_.push_back(makeStep(StepKind::Host, {{"duration", spelt(gap)},
                                               {"paced", isPaced_ ? "true" : ""},
                                               {"label", labelFor_({due_, time})}}));
    due_ += gap;
    callsSince_ = 0;
    isPaced_ = true;
  }
  callsSince_ += steps.size();
  std::ranges::move(steps, std::back_inserter(steps_));
}

void HostSchedule::blockedUntil(Nanos time) {
  due_ = time;
  isPaced_ = false;
}

std::vector<Step> HostSchedule::finish(Nanos end) {
  if (end > due_) {
    add(end, {});
  }
  return std::move(steps_);
}

}  // namespace streamscope::replica
