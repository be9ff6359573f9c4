#include "core/4_scenario/sim/shared_rate.h"

#include <algorithm>

namespace streamscope::sim {

void SharedRate::yieldTo(SharedRate& other, double share) {
  rival_ = &other;
  shareBesideRival_ = share;
}

void SharedRate::add(const Flow& flow) {
  update(
      [&] { flows_.insert(std::ranges::upper_bound(flows_, flow.limit, {}, &Flow::limit), flow); });
}

void SharedRate::update(const std::function<void()>& change) {
  const auto elapsed =
      static_cast<double>(agenda_.now() - std::exchange(updatedAt_, agenda_.now()));
  for (Flow& flow : flows_) {
    flow.left -= flow.rate * elapsed;
  }
  const bool wasIdle = flows_.empty();
  change();

  const bool contested = rival_ != nullptr && !rival_->flows_.empty();
  double spare = capacity_ * (contested ? shareBesideRival_ : 1);
  auto sharers = static_cast<double>(flows_.size());
  Nanos soonest = Agenda::kEndOfTime;
  for (Flow& flow : flows_) {
    flow.rate = std::min(flow.limit, spare / sharers--);
    spare -= flow.rate;
    soonest = std::min(soonest, timeFor(flow.left, flow.rate));
  }
  ++plan_;
  if (!flows_.empty()) {
    agenda_.spawn(finishAfter(soonest, plan_));
  }
  if (contested && wasIdle != flows_.empty()) {
    rival_->update([] {});
  }
}

Task SharedRate::finishAfter(Nanos delay, std::uint64_t plan) {
  co_await agenda_.after(delay);
  if (plan != plan_) {
    co_return;
  }
  update([this] {
    std::erase_if(flows_, [this](const Flow& flow) {
      const bool done = flow.left < flow.rate || agenda_.now() == Agenda::kEndOfTime;
      if (done) {
        agenda_.resumeNow(flow.task);
      }
      return done;
    });
  });
}

}  // namespace streamscope::sim
