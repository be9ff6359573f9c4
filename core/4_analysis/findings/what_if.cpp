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

}  // namespace

WhatIf::WhatIf(const Trace& trace, const Dependencies& graph, const Waits& waits)
    : trace_(trace), graph_(graph), waits_(waits) {}

void WhatIf::prepare() {
  uses_.resize(engineCount(trace_));
  for (const Dependencies::NodeId id : graph_.ids()) {
    const Dependencies::Node node = graph_[id];
    const bool isOp = node.kind == Dependencies::Kind::Op;
    const bool takesTime = node.kind <= Dependencies::Kind::WholeGraph;
    // A migration follows nothing, and its time is within that of the work that it served.
    const bool isMigration = isOp && trace_.ops[node.holder].migration != Migration::None;
    const bool isAside = node.kind == Dependencies::Kind::Call &&
                         graph_.isBystander(trace_.calls[CallId(node.row)].thread);
    const Nanos took = takesTime && !isMigration && !isAside ? node.done - graph_.readyTime(id) : 0;
    own_.add(took - (isOp ? addWork(node.holder) : 0));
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
  work_.add(work);
  return held;
}

WhatIf::Work WhatIf::workOf(std::size_t op) const {
  Work work = work_[op];
  work.share *= uses_[work.engine].scale;
  return work;
}

Nanos WhatIf::replay(const Relief& relief) {
  times_.assign(own_.begin(), own_.end());  // Each turns into the time at which its node is done.
  std::vector<bool> freed(graph_.size());

  for (const CallId call : relief.freedCalls) {
    freed[graph_.nodeOf(call).value()] = true;
  }
  for (const auto& [call, saved] : relief.calls) {
    times_[graph_.nodeOf(call).value()] -= saved;
  }
  for (const auto& [op, saved] : relief.ops) {
    times_[graph_.nodeOf(op).value()] -= saved;
  }
  // An operation that goes first uses the engine in the turn of the one that it passes.
  std::vector<Nanos> lent(relief.swaps.empty() ? 0 : work_.size());
  for (const auto& [first, second] : relief.swaps) {
    const Work work = workOf(first.value());
    const Nanos amount = work.amountIn(work.duration);
    lent[first.value()] -= amount;
    lent[second.value()] += amount;
  }

  std::vector<Calendar> engines(engineCount(trace_));
  auto queued = queued_.begin();
  std::size_t op = 0;  // Operations are in the order of their nodes, which need not be read.
  Nanos wall = 0;
  for (const Dependencies::NodeId id : graph_.ids()) {
    Nanos ready = 0;
    for (const auto [from, cause] : graph_.linksOf(id)) {
      if (cause != relief.links && (cause == Cause::Launch || !freed[id.value()])) {
        ready = std::max(ready, times_[from.value()]);
      }
    }
    for (; queued != queued_.end() && (*queued).node == id; ++queued) {
      if (relief.links != Cause::HardwareQueue) {
        const Queued entry = *queued;
        ready = std::max(ready, times_[entry.ahead.value()] + entry.offset);
      }
    }
    Nanos& done = times_[id.value()];
    done += ready;
    if (op < work_.size() && graph_.nodeOf(OpId(op)) == id) {
      const Work work = workOf(op);
      done = finish(work, {ready, done}, lent.empty() ? 0 : lent[op], engines[work.engine]);
      ++op;
    }
    wall = std::max(wall, done);
  }
  return wall;
}

Nanos WhatIf::savingOf(const Relief& relief) {
  if (!relief.links && relief.freedCalls.empty() && relief.calls.empty() && relief.ops.empty() &&
      relief.swaps.empty()) {
    return 0;
  }
  if (!unchanged_) {
    prepare();
  }
  return std::max<Nanos>(*unchanged_ - replay(relief), 0);
}

}  // namespace streamscope
