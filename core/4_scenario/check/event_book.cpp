#include "core/4_scenario/check/event_book.h"

namespace streamscope::check {

// A later record on the same chain only makes a wait wait for more, so that is never ambiguous.

void EventBook::record(Index<program::Event> event, const Clock& host, const WorkPtr& work,
                       bool keepEarlier) {
  auto& byThread = events_[event.value()];
  for (const auto& [thread, uses] : byThread) {
    if (!host.covers({thread, uses.waitTick}) && uses.waitedChain != work->chain) {
      observer_.ambiguous(uses.wait, work->position);
    }
  }
  Uses& mine = byThread[host.moment().chain];
  mine.records.add(host.moment().tick, work, keepEarlier);
  mine.lastRecord = host;
}

WorkPtr EventBook::bind(Index<program::Event> event, const Clock& host, CallPosition wait) {
  auto& byThread = events_[event.value()];
  WorkPtr bound;
  const Uses* boundIn = nullptr;
  for (const auto& [thread, uses] : byThread) {
    const WorkPtr known = uses.records.asOf(host[thread]);
    if (known && (!bound || uses.lastRecord.covers(boundIn->lastRecord.moment()))) {
      bound = known;
      boundIn = &uses;
    }
  }
  CallPosition rival;
  for (const auto& [thread, uses] : byThread) {
    const WorkPtr latest = uses.records.latest();
    const bool superseded =
        bound && boundIn->lastRecord.covers(uses.lastRecord.moment()) && &uses != boundIn;
    if (latest && !superseded && (!bound || latest->chain != bound->chain)) {
      rival = latest->position;
    }
  }
  if (!bound) {
    observer_.unrecorded(event, wait, rival);
    return nullptr;
  }
  if (rival) {
    observer_.ambiguous(wait, rival);
  }
  Uses& mine = byThread[host.moment().chain];
  mine.waitTick = host.moment().tick;
  mine.wait = wait;
  mine.waitedChain = bound->chain;
  return bound;
}

}  // namespace streamscope::check
