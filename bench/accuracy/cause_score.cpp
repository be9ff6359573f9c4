#include "bench/accuracy/cause_score.h"

#include <algorithm>

#include "bench/accuracy/dice.h"
#include "core/4_scenario/expand/expand.h"
#include "core/4_scenario/sim/simulate.h"

namespace streamscope::accuracy {
namespace {

constexpr Nanos kJitter = 2 * kMicrosecond;
constexpr Nanos kLongerThan = 20 * kMicrosecond;

template <class Row>
void jitter(Table<Row>& table, Dice& dice) {
  for (const auto id : table.ids()) {
    Row row = table[id];
    row.start += kJitter + dice.between(-kJitter, kJitter);
    row.end = std::max(row.start, row.end + kJitter + dice.between(-kJitter, kJitter));
    table.set(id, row);
  }
}

CauseScore::Tally sumOf(const CauseScore& score, bool withinStreamsToo) {
  CauseScore::Tally sum;
  for (std::size_t i = 0; i < kOperationCauses; ++i) {
    if (const auto truth = static_cast<Cause>(i); withinStreamsToo || !isWithinStream(truth)) {
      const CauseScore::Tally part = score.tallyOf(truth);
      sum = {sum.right + part.right, sum.unknown + part.unknown, sum.wrong + part.wrong};
    }
  }
  return sum;
}

}  // namespace

CauseScore::Tally CauseScore::tallyOf(Cause truth) const {
  Tally tally{.right = counts[truth][truth], .unknown = counts[truth][Cause::Unknown]};
  for (const std::size_t count : counts[truth]) {
    tally.wrong += count;
  }
  tally.wrong -= tally.right + tally.unknown;
  return tally;
}

CauseScore::Tally CauseScore::tally() const {
  return sumOf(*this, true);
}

CauseScore::Tally CauseScore::tallyAcrossStreams() const {
  return sumOf(*this, false);
}

void CauseScore::add(const ScenarioSource& scenario, const Profile& profile, bool withChannels) {
  const Simulation truth = simulateWithCauses(expand(scenario), profile);
  Trace seen = truth.trace;
  Dice dice(scenario.text.size());
  jitter(seen.calls, dice);
  jitter(seen.ops, dice);
  jitter(seen.overheads, dice);
  if (!withChannels) {
    forgetChannels(seen);
  }
  const Waits waits = findWaits(seen, Dependencies(seen));
  for (const OpId id : seen.ops.ids()) {
    const Op op = truth.trace.ops[id];
    const Cause cause = truth.causes.at(id.value());
    if (op.start - truth.trace.calls[op.call].start > kLongerThan || cause == Cause::PageFault) {
      ++counts[cause][waits.releaseOf(id).cause];
    }
  }
}

void UnknownTime::add(const Trace& trace) {
  const Waits waits = findWaits(trace, Dependencies(trace));
  for (const Wait wait : waits.ofOps) {
    const Nanos time = wait.time.duration();
    waited += time;
    waitedAtHead += isWithinStream(wait.cause) ? 0 : time;
    unknown += wait.cause == Cause::Unknown ? time : 0;
  }
  for (const Wait wait : waits.ofCalls) {
    hostWaited += wait.time.duration();
    hostUnknown += wait.cause == Cause::Unknown ? wait.time.duration() : 0;
  }
}

void forgetChannels(Trace& trace) {
  for (const OpId id : trace.ops.ids()) {
    trace.ops.set<&Op::channelKind>(id, ChannelKind::Unknown);
    trace.ops.set<&Op::channel>(id, 0);
  }
}

}  // namespace streamscope::accuracy
