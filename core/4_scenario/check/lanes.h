#pragma once

#include <functional>
#include <vector>

#include "core/2_rules/stream_order.h"
#include "core/4_scenario/check/work.h"

namespace streamscope::check {

/// What each thread has issued to each stream, and what new work must follow. Work of two threads
/// in one stream has an order only if their calls have.
class Lanes {
 public:
  using Dependencies = std::vector<Work::Dependency>;

  struct Lane {
    Index<program::Stream> stream;
    std::uint32_t chain = 0;
    std::uint32_t ticks = 0;
    History history;
    Clock hostWhenLastIssued;
    bool listed = false;  ///< In its issuer's `unsynced`.
  };

  /// Chains up to `program.threads.size()` are the threads' own.
  explicit Lanes(const Program& program);

  std::uint32_t newChain() { return chains_++; }

  /// `host` is the clock of the issuing thread, whose chain stands for it.
  Lane& laneOf(const Clock& host, Index<program::Stream> stream);
  /// Adds `work` to a lane, and returns what it directly waits for.
  Dependencies issue(const Clock& host, Lane& lane, const WorkPtr& work, bool keepEarlier);

  /// The last work that the thread knows of in one stream.
  [[nodiscard]] Dependencies lastIn(const Clock& host, Index<program::Stream> stream) const;
  /// Likewise in the streams that `wanted` picks, less what the thread has waited for already.
  Dependencies unsynced(const Clock& host,
                        const std::function<bool(const program::Stream&)>& wanted);

 private:
  struct Issuer {
    StreamOrder order;
    std::vector<Lane> lanes;  ///< By stream; made at the thread's first use of any.
    std::vector<Lane*> used;
    std::vector<Lane*> unsynced;
  };

  const Program& program_;
  std::vector<Issuer> issuers_;
  std::uint32_t chains_;
};

}  // namespace streamscope::check
