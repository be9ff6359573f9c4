#include "core/4_scenario/check/lanes.h"

namespace streamscope::check {

using Reason = Stall::Reason;

Lanes::Lanes(const Program& program)
    : program_(program),
      issuers_(program.threads.size()),
      chains_(static_cast<std::uint32_t>(issuers_.size())) {}

Lanes::Lane& Lanes::laneOf(const Clock& host, Index<program::Stream> stream) {
  Issuer& issuer = issuers_[host.moment().chain];
  if (issuer.lanes.empty()) {
    issuer.lanes.resize(program_.streams.size());
    for (const program::Stream& each : program_.streams) {
      issuer.order.addStream(each.kind, each.device);
    }
  }
  Lane& lane = issuer.lanes[stream.value()];
  if (!lane.stream) {
    lane = {stream, newChain()};
    issuer.used.push_back(&lane);
  }
  return lane;
}

Lanes::Dependencies Lanes::issue(const Clock& host, Lane& lane, const WorkPtr& work,
                                 bool keepEarlier) {
  const std::uint32_t self = host.moment().chain;
  Issuer& issuer = issuers_[self];
  Dependencies dependencies;
  // Whatever work directly waits for is the latest of its stream, so streams can stand for items.
  for (const auto [stream, rule] : issuer.order.issue(lane.stream.value(), lane.stream.value())) {
    dependencies.push_back(
        {issuer.lanes[stream].history.latest(),
         rule == StreamOrder::Rule::SameStream ? Reason::StreamOrder : Reason::DefaultStream});
  }
  const program::Stream& stream = program_[lane.stream];
  for (std::uint32_t thread = 0; thread < issuers_.size(); ++thread) {
    if (thread == self || host[thread] == lane.hostWhenLastIssued[thread]) {
      continue;
    }
    for (const Lane* theirs : issuers_[thread].used) {
      const program::Stream& other = program_[theirs->stream];
      const bool ordered = theirs->stream == lane.stream ||
                           (other.device == stream.device && waitsFor(stream.kind, other.kind));
      if (WorkPtr known = ordered ? theirs->history.asOf(host[thread]) : nullptr) {
        dependencies.push_back({std::move(known), Reason::StreamOrder});
      }
    }
  }
  lane.history.add(host.moment().tick, work, keepEarlier);
  lane.hostWhenLastIssued = host;
  if (!std::exchange(lane.listed, true)) {
    issuer.unsynced.push_back(&lane);
  }
  return dependencies;
}

Lanes::Dependencies Lanes::lastIn(const Clock& host, Index<program::Stream> stream) const {
  Dependencies dependencies;
  for (std::uint32_t thread = 0; thread < issuers_.size(); ++thread) {
    const std::vector<Lane>& lanes = issuers_[thread].lanes;
    if (WorkPtr known =
            lanes.empty() ? nullptr : lanes[stream.value()].history.asOf(host[thread])) {
      dependencies.push_back({std::move(known), Reason::StreamOrder});
    }
  }
  return dependencies;
}

Lanes::Dependencies Lanes::unsynced(const Clock& host,
                                    const std::function<bool(const program::Stream&)>& wanted) {
  const auto isSynced = [&](const WorkPtr& work) {
    return !work || (work->done.isOpen() && host.covers(work->clock.moment()));
  };
  const std::uint32_t self = host.moment().chain;
  std::erase_if(issuers_[self].unsynced, [&](Lane* lane) {
    lane->listed = !isSynced(lane->history.latest());
    return !lane->listed;
  });
  Dependencies dependencies;
  for (std::uint32_t thread = 0; thread < issuers_.size(); ++thread) {
    for (const Lane* lane : thread == self ? issuers_[thread].unsynced : issuers_[thread].used) {
      if (WorkPtr known = lane->history.asOf(host[thread]);
          !isSynced(known) && wanted(program_[lane->stream])) {
        dependencies.push_back({std::move(known), Reason::StreamOrder});
      }
    }
  }
  return dependencies;
}

}  // namespace streamscope::check
