#include "core/4_analysis/findings/what_if.h"

#include <algorithm>

#include "core/3_trace/order/tolerances.h"
#include "core/4_analysis/waits/sm_load.h"

namespace streamscope {
namespace {

/// An engine's time, given out in the order of issue. Work that is ready sooner than what was
/// issued before it fills the gaps that that left.
class Calendar {
 public:
  /// Returns when `amount` of work that is ready at `from` is done.
  Nanos book(Nanos from, Nanos amount) {
    if (from >= free_) {
      noteGap({free_, from});
      return free_ = from + amount;
    }
    for (std::size_t i = 0; i < gaps_.size() && gaps_.back().end > from; ++i) {
      TimeRange& gap = gaps_[i];
      const Nanos start = std::max(gap.start, from);
      const Nanos used = std::clamp<Nanos>(gap.end - start, 0, amount);
      gap = start == gap.start ? TimeRange{start + used, gap.end}
                               : TimeRange{gap.start, gap.end - used};
      amount -= used;
      if (amount == 0) {
        return start + used;
      }
    }
    return free_ += amount;
  }

 private:
  void noteGap(TimeRange gap) {
    constexpr std::size_t kMostGaps = 16;
    if (gap.duration() > kNoticeable) {
      gaps_.erase(gaps_.begin(), gaps_.begin() + (gaps_.size() == kMostGaps ? 1 : 0));
      gaps_.push_back(gap);
    }
  }

  Nanos free_ = 0;
  std::vector<TimeRange> gaps_;
};

bool isContention(const Wait& wait) {
  return wait.cause == Cause::CopyEngine || wait.cause == Cause::SmResources ||
         (wait.cause == Cause::CallbackThread && wait.blocker);
}

/// When work is done that would take `alone` on an idle engine.
Nanos finish(const auto& work, TimeRange alone, Nanos lent, Calendar& engine) {
  const Nanos duration = std::clamp<Nanos>(alone.duration(), 0, work.duration);
  const Nanos own = work.amountIn(duration);
  if (own + lent <= 0) {
    return alone.end;
  }
  // What had to wait for room did not start until its turn; other work shares the engine.
  const Nanos booked = engine.book(alone.end - duration, own + lent);
  return std::max(alone.end, booked + (work.contended ? duration - own : 0));
}

std::vector<bool> nodesFreedBy(const Relief& relief, const Dependencies& graph) {
  std::vector<bool> freed(graph.size());
  for (const CallId call : relief.freedCalls) {
    freed[graph.nodeOf(call).value()] = true;
  }
  return freed;
}

}  // namespace

WhatIf::WhatIf(const Trace& trace, const Dependencies& graph, const Waits& waits,
               const std::optional<Loop>& loop)
    : trace_(trace), graph_(graph), waits_(waits), loop_(loop) {}

void WhatIf::prepare() {
  const std::scoped_lock lock(mutex_);
  if (!unchanged_) {
    measure();
  }
}

void WhatIf::measure() {
  uses_.resize(engineCount(trace_));
  WaitSpan blocks = waits_.ofCalls.span(0, waits_.ofCalls.size());
  for (const Dependencies::NodeId id : graph_.ids()) {
    const Dependencies::Node node = graph_[id];
    const bool isOp = node.kind == Dependencies::Kind::Op;
    const bool takesTime = node.kind <= Dependencies::Kind::WholeGraph;
    // A migration follows nothing, and its time is within that of the work that it served.
    const bool isMigration = isOp && trace_.ops[node.holder].migration != Migration::None;
    const bool isAside = node.kind == Dependencies::Kind::Call &&
                         graph_.isBystander(trace_.calls[CallId(node.row)].thread);
    const Nanos took = takesTime && !isMigration && !isAside ? node.done - graph_.readyTime(id) : 0;
    const bool isCall = node.kind == Dependencies::Kind::Call && !isAside;
    own_.add(took - (isOp ? addWork(node.holder) : 0) -
             (isCall ? addFullQueue(id, CallId(node.row), blocks) : 0));
  }
  for (Use& use : uses_) {
    if (const auto had = static_cast<double>(use.span.duration()); use.booked > had) {
      use.scale = static_cast<float>(had / use.booked);
    }
  }
  unchanged_ = replay({});
}

Nanos WhatIf::addWork(OpId id) {
  const Op op = trace_.ops[id];
  const Engine engine = engineOf(op);
  const double share = engine == Engine::Sms
                           ? smDemandOf(op, trace_.devices[trace_.streams[op.stream].device]).share
                           : 1;
  Work work{
      op.end - op.start,
      engine == Engine::Host || op.migration != Migration::None ? 0 : static_cast<float>(share),
      static_cast<std::uint32_t>(engineNumber(trace_, op))};
  Use& use = uses_[work.engine];
  use.booked += share * static_cast<double>(work.duration);
  use.span = {std::min(use.span.start, op.start), std::max(use.span.end, op.end)};

  Nanos held = 0;
  for (const Wait wait : waits_.of(id)) {
    const bool queued = wait.cause == Cause::HardwareQueue && wait.blocker < id;
    if (queued) {
      queued_.add({graph_.nodeOf(id), graph_.nodeOf(wait.blocker),
                   wait.time.end - trace_.ops[wait.blocker].end});
    }
    if (queued || isContention(wait)) {
      held += wait.time.duration();
      work.contended = !queued;
    }
  }
  work.launchDelay = launchDelayOf(id, held);
  work_.add(work);
  return held + work.launchDelay;
}

/// Work that waited for its launch would follow its stream's earlier work closely, if a fix let
/// the host get ahead.
Nanos WhatIf::launchDelayOf(OpId id, Nanos held) const {
  const Op op = trace_.ops[id];
  if (op.kind == OpKind::Callback || !op.call || graph_.canBlock(op.call) || op.graphNode != 0 ||
      held > 0) {
    return 0;
  }
  std::array<Nanos, 2> ready{};  // By its launch, and by all else.
  for (const auto [from, cause] : graph_.linksOf(graph_.nodeOf(id))) {
    Nanos& time = ready.at(cause == Cause::Launch ? 0 : 1);
    time = std::max(time, graph_[from].done);
  }
  return ready[0] > ready[1] ? std::max(op.start - kBackToBack, ready[1]) - ready[0] : 0;
}

/// The host would be held for less time if the GPU were faster.
Nanos WhatIf::addFullQueue(Dependencies::NodeId node, CallId call, WaitSpan& blocks) {
  const Call row = trace_.calls[call];
  if (row.end - row.start <= kClockSkew || graph_.canBlock(call)) {
    return 0;
  }
  for (; !blocks.empty() && blocks.front().waiter <= call.value(); blocks.advance(1)) {
    if (const Wait wait = blocks.front(); wait.waiter == call.value() &&
                                          wait.cause == Cause::LaunchQueueFull && wait.blocker &&
                                          graph_.nodeOf(wait.blocker) < node) {
      const Nanos own = graph_[node].done - graph_.readyTime(node) - wait.time.duration();
      queued_.add({node, graph_.nodeOf(wait.blocker), row.end - own - trace_.ops[wait.blocker].end,
                   wait.cause});
      return wait.time.duration();
    }
  }
  return 0;
}

WhatIf::Work WhatIf::workOf(std::size_t op) const {
  Work work = work_[op];
  work.share *= uses_[work.engine].scale;
  return work;
}

Nanos WhatIf::endOfIteration(std::size_t iteration) const {
  const Loop::Cut from = loop_->cuts[iteration];
  const Loop::Cut to = loop_->cuts[iteration + 1];
  Nanos end = to.calls == 0 ? 0 : times_[graph_.nodeOf(CallId(to.calls - 1)).value()];
  for (std::size_t op = from.ops; op < to.ops; ++op) {
    end = std::max(end, times_[graph_.nodeOf(OpId(op)).value()]);
  }
  return end;
}

void WhatIf::shorten(const Relief& relief) {
  times_.assign(own_.begin(), own_.end());
  for (const auto& [call, saved] : relief.calls) {
    times_[graph_.nodeOf(call).value()] -= saved;
  }
  for (const auto& [call, saved] : relief.leadIns) {
    times_[graph_.firstNodeOf(call).value()] -= saved;
  }
  for (const auto& [op, saved] : relief.ops) {
    times_[graph_.nodeOf(op).value()] -= saved;
  }
  for (const OpId op : relief.droppedOps) {
    times_[graph_.nodeOf(op).value()] = 0;
  }
}

std::vector<Nanos> WhatIf::turnsLent(const Relief& relief) const {
  std::vector<Nanos> lent(relief.swaps.empty() ? 0 : work_.size());
  for (const auto& [first, second] : relief.swaps) {
    const Work work = workOf(first.value());
    const Nanos amount = work.amountIn(work.duration);
    lent[first.value()] -= amount;
    lent[second.value()] += amount;
  }
  return lent;
}

WhatIf::Saving WhatIf::timesOfReplay(Nanos wall) const {
  if (!loop_) {
    return {wall};
  }
  return {wall, endOfIteration(loop_->end - 1) -
                    (loop_->first > 0 ? endOfIteration(loop_->first - 1) : 0)};
}

WhatIf::Saving WhatIf::replay(const Relief& relief) {
  shorten(relief);  // Each of `times_` then turns into the time at which its node is done.
  const std::vector<Nanos> lent = turnsLent(relief);
  const std::vector<bool> freed = nodesFreedBy(relief, graph_);

  std::vector<Calendar> engines(engineCount(trace_));
  auto queued = queued_.begin();
  std::size_t op = 0;  // Operations are in the order of their nodes, which need not be read.
  Nanos wall = 0;
  for (const Dependencies::NodeId id : graph_.ids()) {
    const bool isOp = op < work_.size() && graph_.nodeOf(OpId(op)) == id;
    const Work work = isOp ? workOf(op) : Work();
    Nanos ready = 0;
    for (const auto [from, cause] : graph_.linksOf(id)) {
      const bool isLaunch = cause == Cause::Launch;
      const Nanos after = times_[from.value()] + (isLaunch ? work.launchDelay : 0);
      if (cause != relief.links && (isLaunch || !freed[id.value()])) {
        ready = std::max(ready, after);
      }
    }
    for (; queued != queued_.end() && (*queued).node == id; ++queued) {
      if (const Queued entry = *queued; entry.cause != relief.links) {
        ready = std::max(ready, times_[entry.ahead.value()] + entry.offset);
      }
    }
    Nanos& done = times_[id.value()];
    done += ready;
    if (isOp) {
      done = finish(work, {ready, done}, lent.empty() ? 0 : lent[op], engines[work.engine]);
      ++op;
    }
    wall = std::max(wall, done);
  }
  return timesOfReplay(wall);
}

WhatIf::Saving WhatIf::savingOf(const Relief& relief) {
  if (!relief.links && relief.freedCalls.empty() && relief.calls.empty() && relief.ops.empty() &&
      relief.leadIns.empty() && relief.droppedOps.empty() && relief.swaps.empty()) {
    return {};
  }
  prepare();
  const std::scoped_lock lock(mutex_);
  const Saving changed = replay(relief);
  return {std::max<Nanos>(unchanged_->wall - changed.wall, 0),
          std::max<Nanos>(unchanged_->steady - changed.steady, 0)};
}

}  // namespace streamscope
