#include "core/4_analysis/waits/critical_path.h"

#include <algorithm>
#include <limits>
#include <ranges>

namespace streamscope {
namespace {

/// Walks back from the end. Time only goes back, and no wait leads to what was entered before.
class Walker {
 public:
  Walker(const Trace& trace, const Dependencies& graph, const Waits& waits)
      : trace_(trace),
        graph_(graph),
        waits_(waits),
        visitedOps_(trace.ops.size()),
        visitedCalls_(trace.calls.size()) {}

  CriticalPath run() {
    const TimeRange extent = extentOf(trace_);
    now_ = extent.end;
    for (Place place = lastToEnd(); place.op || place.call;) {
      here_ = place;
      place = place.op ? throughOp(place.op) : throughCall(place.call, place.issuing);
    }
    // Before a thread's first call, in which a program starts up, or before work with no call.
    cover(extent.start, false, here_.call && trace_.isOfProgram() ? Cause::Launch : Cause::Unknown);
    return std::move(path_);
  }

 private:
  struct Place {
    OpId op;
    CallId call;
    bool issuing = false;  ///< Come to from the call's own work, which it cannot have waited for.
  };

  /// Of those that end together, a call, and the one that was made last.
  [[nodiscard]] Place lastToEnd() const {
    Place last;
    Nanos latest = std::numeric_limits<Nanos>::min();
    for (const OpId id : trace_.ops.ids()) {
      if (trace_.ops[id].end >= latest) {
        latest = trace_.ops[id].end;
        last = {.op = id};
      }
    }
    for (const CallId id : trace_.calls.ids()) {
      if (const Call call = trace_.calls[id];
          call.end >= latest && !graph_.isBystander(call.thread)) {
        latest = call.end;
        last = {.call = id};
      }
    }
    return last;
  }

  /// Takes the path back to `time`, if that is earlier.
  void cover(Nanos time, bool running, Cause cause) {
    if (time < now_) {
      path_.pieces.prepend({{time, now_}, here_.op, here_.call, cause, running});
      path_.byCause[cause] += now_ - time;
      now_ = time;
    }
  }

  [[nodiscard]] bool leadsOn(const Wait& wait) const {
    if (!wait.blocker || visitedOps_[wait.blocker.value()]) {
      return false;
    }
    const Op blocker = trace_.ops[wait.blocker];
    return (blocker.call ? trace_.calls[blocker.call].start : blocker.start) < now_;
  }

  /// The start of a thread leads back to the call that waits for its end, and must stop there.
  [[nodiscard]] bool leadsToThread(const Wait& wait) const {
    return wait.through && !visitedCalls_[wait.through.value()] &&
           trace_.calls[wait.through].start <= now_;
  }

  Place throughOp(OpId id) {
    visitedOps_[id.value()] = true;
    const Op op = trace_.ops[id];
    cover(op.end, false, charge_);
    const WaitSpan waits = waits_.of(id);
    for (const Wait wait : std::views::reverse(waits)) {
      const bool isForRank = wait.cause == Cause::OtherRank;
      if (isForRank || (wait.cause == Cause::PageFault && wait.time.start >= op.start)) {
        cover(wait.time.end, true, charge_);
        if (isForRank && wait.time.end == now_ && leadsOn(wait)) {
          return {.op = wait.blocker};
        }
        cover(wait.time.start, true, wait.cause);
        continue;
      }
      cover(op.start, true, charge_);
      if (wait.time.start >= now_ && wait.time.duration() > 0) {
        continue;
      }
      if (leadsOn(wait)) {
        charge_ = wait.cause;
        return {.op = wait.blocker};
      }
      const bool inCall = wait.cause == Cause::Launch || wait.cause == Cause::ModuleLoad;
      if (op.call && inCall && wait.time.start <= trace_.calls[op.call].start) {
        break;
      }
      cover(wait.time.start, false, wait.cause);
    }
    charge_ = Cause::Launch;
    return {.call = op.call, .issuing = true};
  }

  Place throughCall(CallId id, bool issuing) {
    visitedCalls_[id.value()] = true;
    const Call call = trace_.calls[id];
    cover(call.end, false, charge_);
    if (charge_ == Cause::Finish && call.kind == CallKind::Issue && trace_.isOfProgram()) {
      charge_ = Cause::Launch;  // The host came last, but this much was on the way to a launch.
    }
    const bool mayHaveWaited = call.end - call.start > kMicrosecond;
    const WaitSpan waits = mayHaveWaited ? waits_.of(id) : WaitSpan();
    for (const Wait wait : std::views::reverse(waits)) {
      if (wait.time.start >= now_) {
        continue;
      }
      cover(wait.time.end, true, charge_);
      const bool toEnd = charge_ == Cause::Finish && wait.cause == Cause::Sync;
      const bool forThread = wait.cause == Cause::OtherThread;
      if (forThread ? leadsToThread(wait) : !issuing && leadsOn(wait)) {
        charge_ = toEnd ? Cause::Finish : wait.cause;
        return forThread ? Place{.call = wait.through} : Place{.op = wait.blocker};
      }
      cover(wait.time.start, true, wait.cause);
    }
    cover(call.start, true, charge_);
    charge_ = charge_ == Cause::Finish ? charge_ : Cause::Launch;
    return {.call = graph_.callBefore(id)};
  }

  const Trace& trace_;
  const Dependencies& graph_;
  const Waits& waits_;
  std::vector<bool> visitedOps_;
  std::vector<bool> visitedCalls_;
  CriticalPath path_;
  Place here_;
  Nanos now_ = 0;
  Cause charge_ = Cause::Finish;
};

}  // namespace

void CriticalPath::Pieces::prepend(const Piece& piece) {
  end_ = empty() ? piece.time.end : end_;
  links_.add({piece.time.start, piece.op, piece.call, piece.cause, piece.running});
}

std::vector<OpId> CriticalPath::operations() const {
  std::vector<OpId> ops;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const Piece piece = pieces[i];
    if (piece.op && piece.running && (ops.empty() || ops.back() != piece.op)) {
      ops.push_back(piece.op);
    }
  }
  return ops;
}

CriticalPath findCriticalPath(const Trace& trace, const Dependencies& graph, const Waits& waits) {
  return Walker(trace, graph, waits).run();
}

std::vector<std::pair<Cause, Nanos>> longestFirst(const ByCause<Nanos>& times) {
  std::vector<std::pair<Cause, Nanos>> list;
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (times.at(i) > 0) {
      list.emplace_back(static_cast<Cause>(i), times.at(i));
    }
  }
  std::ranges::stable_sort(list, std::greater(), &std::pair<Cause, Nanos>::second);
  return list;
}

}  // namespace streamscope
