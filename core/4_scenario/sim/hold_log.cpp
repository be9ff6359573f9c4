#include "core/4_scenario/sim/hold_log.h"

#include <algorithm>

namespace streamscope::sim {

void HoldLog::Holds::add(Hold hold) {
  Hold& last = isRule(hold.cause) ? rule : other;
  last = hold.until > last.until ? hold : last;
}

HoldLog::Item& HoldLog::itemAt(std::size_t item) {
  items_.resize(std::max(items_.size(), item + 1));
  return items_[item];
}

HoldLog::Operation& HoldLog::operationAt(OpId op) {
  operations_.resize(std::max<std::size_t>(operations_.size(), op.value() + 1));
  return operations_[op.value()];
}

void HoldLog::follows(std::size_t item, std::size_t earlier, Cause cause) {
  if (on_) {
    itemAt(item).earlier.emplace_back(earlier, cause);
  }
}

/// An item that does no work, such as a wait for an event, only passes on what held it.
void HoldLog::released(std::size_t item, Nanos issued) {
  if (!on_) {
    return;
  }
  Holds& holds = itemAt(item).holds;
  holds.add({issued, Cause::Launch});
  for (const auto& [number, cause] : items_[item].earlier) {
    const Item& earlier = items_[number];
    if (earlier.didWork || cause == Cause::ModuleLoad) {
      holds.add({earlier.ended, cause});
    } else {
      const Hold& rule = earlier.holds.rule;
      const bool passesOn = cause == Cause::StreamOrder || rule.cause == Cause::Launch;
      holds.add({rule.until, passesOn ? rule.cause : cause});
      holds.add(earlier.holds.other);
    }
  }
}

void HoldLog::dispatched(std::size_t item, Nanos since, OpId op) {
  if (!on_) {
    return;
  }
  holdItem(item, Cause::HardwareQueue, since);
  if (op && !operationAt(op).started) {
    operationAt(op).holds = itemAt(item).holds;
  }
}

void HoldLog::holdItem(std::size_t item, Cause cause, Nanos since) {
  if (on_ && agenda_.now() > since) {
    itemAt(item).holds.add({agenda_.now(), cause});
  }
}

void HoldLog::sawValue(std::size_t item, Nanos since) {
  holdItem(item, Cause::ValueWait, since);
}

void HoldLog::sawTrigger(std::size_t item, Nanos since) {
  holdItem(item, Cause::StreamOrder, since);
}

void HoldLog::ended(std::size_t item, bool didWork) {
  if (on_) {
    itemAt(item).ended = agenda_.now();
    items_[item].didWork = didWork;
  }
}

void HoldLog::launchedWith(OpId op, OpId first) {
  if (on_) {
    const Holds holds = operationAt(first).holds;
    operationAt(op).holds = holds;
  }
}

void HoldLog::held(OpId op, Cause cause, Nanos since) {
  if (on_ && agenda_.now() > since && !operationAt(op).started) {
    operationAt(op).holds.add({agenda_.now(), cause});
  }
}

void HoldLog::started(OpId op) {
  if (on_) {
    operationAt(op).started = true;
  }
}

void HoldLog::startedEarly(OpId op) {
  if (on_ && !operationAt(op).started) {
    Holds& holds = operationAt(op).holds;
    holds = {{agenda_.now(),
              holds.rule.cause == Cause::GraphEdge ? Cause::GraphEdge : Cause::StreamOrder}};
  }
}

void HoldLog::faulted(OpId op) {
  if (on_) {
    operationAt(op).faulted = true;
  }
}

std::vector<Cause> HoldLog::causes(std::size_t operations) {
  constexpr Nanos kRuleLead = 10 * kMicrosecond;  // By the definition of a cause.
  operations_.resize(operations);
  std::vector<Cause> causes;
  for (const auto& [holds, started, faulted] : operations_) {
    const Hold& last = holds.other.until > holds.rule.until + kRuleLead ? holds.other : holds.rule;
    causes.push_back(faulted ? Cause::PageFault : last.cause);
  }
  return causes;
}

}  // namespace streamscope::sim
