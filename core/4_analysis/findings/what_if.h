#pragma once

#include <limits>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "core/4_analysis/waits/waits.h"

namespace streamscope {

/// What a fix would take away.
struct Relief {
  std::optional<Cause> links;                   ///< These hold nothing any more.
  std::vector<CallId> freedCalls;               ///< These wait for nothing.
  std::vector<std::pair<CallId, Nanos>> calls;  ///< Each call takes this much less time.
  std::vector<std::pair<OpId, Nanos>> ops;      ///< Each operation takes this much less time.
  /// Each first goes ahead of the second, for whose engine it waited.
  std::vector<std::pair<OpId, OpId>> swaps;
};

/// Estimates what a fix could save by playing the trace again: each piece of work takes the time
/// that it took, and starts once what it follows is done and its engine has room. So a gain that
/// another chain of work, or a busy engine, would swallow is not counted.
class WhatIf {
 public:
  WhatIf(const Trace& trace, const Dependencies& graph, const Waits& waits);

  /// Never negative. O(n).
  [[nodiscard]] Nanos savingOf(const Relief& relief);

 private:
  struct Work {
    Nanos duration = 0;
    float share = 0;  ///< Of its engine, while it runs.
    std::uint32_t engine = 0;
    bool contended = false;

    [[nodiscard]] Nanos amountIn(Nanos time) const {
      return static_cast<Nanos>(double{share} * static_cast<double>(time));
    }
    static auto fields(auto& work) {
      return std::tie(work.duration, work.share, work.engine, work.contended);
    }
  };

  /// Kernels that share the SMs take longer, so their shares can add up to more than the engine
  /// had.
  struct Use {
    double booked = 0;
    TimeRange span{std::numeric_limits<Nanos>::max(), 0};
    float scale = 1;  ///< Makes the shares fit.
  };

  /// An operation left its hardware queue `offset` from the end of another.
  struct Queued {
    Dependencies::NodeId node;
    Dependencies::NodeId ahead;
    Nanos offset = 0;

    static auto fields(auto& queued) { return std::tie(queued.node, queued.ahead, queued.offset); }
  };

  void prepare();
  /// Returns how long others held it, which a replay works out afresh.
  Nanos addWork(OpId id);
  [[nodiscard]] Work workOf(std::size_t op) const;
  Nanos replay(const Relief& relief);

  const Trace& trace_;
  const Dependencies& graph_;
  const Waits& waits_;
  /// By node: from when it was ready to when it was done, less contention.
  PackedList<Nanos> own_;
  PackedList<Work> work_;  ///< By operation.
  std::vector<Use> uses_;  ///< By engine.
  PackedList<Queued> queued_;
  std::vector<Nanos> times_;
  std::optional<Nanos> unchanged_;
};

}  // namespace streamscope
