#pragma once

#include <limits>
#include <mutex>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "core/4_analysis/loop/loop.h"
#include "core/4_analysis/waits/waits.h"

namespace streamscope {

/// The time from the end of one kernel to the start of the next, if that is waiting in its stream.
inline constexpr Nanos kBackToBack = kMicrosecond;

/// What a fix would take away.
struct Relief {
  std::optional<Cause> links;                   ///< These hold nothing any more.
  std::vector<CallId> freedCalls;               ///< These wait for nothing.
  std::vector<std::pair<CallId, Nanos>> calls;  ///< Each call takes this much less time.
  /// The host gets to each call this much sooner.
  std::vector<std::pair<CallId, Nanos>> leadIns;
  std::vector<std::pair<OpId, Nanos>> ops;  ///< Each operation takes this much less time.
  std::vector<OpId> droppedOps;             ///< These are not run at all.
  /// Each first goes ahead of the second, for whose engine it waited.
  std::vector<std::pair<OpId, OpId>> swaps;
};

/// Estimates what a fix could save by playing the trace again: each piece of work takes the time
/// that it took, and starts once what it follows is done and its engine has room. So a gain that
/// another chain of work, or a busy engine, would swallow is not counted.
class WhatIf {
 public:
  struct Saving {
    Nanos wall = 0;
    Nanos steady = 0;  ///< Within the steady state of the loop.
  };

  WhatIf(const Trace& trace, const Dependencies& graph, const Waits& waits,
         const std::optional<Loop>& loop);

  /// Does now what the first `savingOf` would have to.
  void prepare();

  /// Never negative. O(n). Threads that call either at once take turns.
  [[nodiscard]] Saving savingOf(const Relief& relief);

 private:
  struct Work {
    Nanos duration = 0;
    float share = 0;  ///< Of its engine, while it runs.
    std::uint32_t engine = 0;
    bool contended = false;
    /// From the return of its call to when it can start, where that is what held it.
    Nanos launchDelay = 0;

    [[nodiscard]] Nanos amountIn(Nanos time) const {
      return static_cast<Nanos>(double{share} * static_cast<double>(time));
    }
    static auto fields(auto& work) {
      return std::tie(work.duration, work.share, work.engine, work.contended, work.launchDelay);
    }
  };

  /// Kernels that share the SMs take longer, so their shares can add up to more than the engine
  /// had.
  struct Use {
    double booked = 0;
    TimeRange span{std::numeric_limits<Nanos>::max(), 0};
    float scale = 1;  ///< Makes the shares fit.
  };

  /// An operation left its hardware queue, or a call found room in a launch queue, `offset` from
  /// the end of another operation.
  struct Queued {
    Dependencies::NodeId node;
    Dependencies::NodeId ahead;
    Nanos offset = 0;
    Cause cause = Cause::HardwareQueue;

    static auto fields(auto& queued) {
      return std::tie(queued.node, queued.ahead, queued.offset, queued.cause);
    }
  };

  void measure();
  // These return how long others held it, which a replay works out afresh.
  Nanos addWork(OpId id);
  /// `blocks` are the waits of calls that have not been passed yet.
  Nanos addFullQueue(Dependencies::NodeId node, CallId call, WaitSpan& blocks);
  [[nodiscard]] Nanos launchDelayOf(OpId id, Nanos held) const;
  [[nodiscard]] Work workOf(std::size_t op) const;
  /// Gives the times that the run would take.
  Saving replay(const Relief& relief);
  /// Sets `times_` to what each node would take by itself.
  void shorten(const Relief& relief);
  /// By operation. One that goes first uses the engine in the turn of the one that it passes.
  [[nodiscard]] std::vector<Nanos> turnsLent(const Relief& relief) const;
  // In the latest replay.
  [[nodiscard]] Nanos endOfIteration(std::size_t iteration) const;
  [[nodiscard]] Saving timesOfReplay(Nanos wall) const;

  const Trace& trace_;
  const Dependencies& graph_;
  const Waits& waits_;
  const std::optional<Loop>& loop_;
  /// By node: from when it was ready to when it was done, less contention.
  PackedList<Nanos> own_;
  PackedList<Work> work_;  ///< By operation.
  std::vector<Use> uses_;  ///< By engine.
  PackedList<Queued> queued_;
  std::vector<Nanos> times_;
  std::optional<Saving> unchanged_;
  std::mutex mutex_;
};

}  // namespace streamscope
