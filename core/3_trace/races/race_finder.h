#pragma once

#include <deque>
#include <span>

#include "core/3_trace/races/race_tally.h"
#include "core/3_trace/races/shadow.h"

namespace streamscope::races {

/// Gives work its vector clock, and compares its footprint with those of the work that this does
/// not cover. Footprints arrive as kernels end, in any order. So work waits here until it has its
/// own and its predecessors are settled, and a kernel that never ends holds up only its followers.
///
/// Work that polls a flag comes after the work that set it.
class RaceFinder {
 public:
  /// For work that is all in order. Chain 0 is the host's.
  std::uint32_t addChain();
  [[nodiscard]] std::uint32_t lastTickOf(std::uint32_t chain) const { return ticks_[chain]; }

  /// Work that comes after `predecessors`, which must include the last of its chain unless they
  /// follow that. Null ones are skipped. It is settled only once it has been given a footprint.
  WorkPtr add(std::uint32_t chain, std::span<const WorkPtr> predecessors,
              const Origin& origin = {});

  void give(const WorkPtr& work, Footprint footprint);
  /// The same for work that has only just ended. If it polled a flag, it is kept until the second
  /// `endRound` from now, since the footprint of the work that set the flag may be a little behind.
  void giveFresh(const WorkPtr& work, Footprint footprint, bool pollsHost);
  void endRound();

  /// All that the host has waited for, as of the latest sync that is settled.
  [[nodiscard]] const check::Clock& knownToHost() const { return host_; }
  void forget(Address start, Address end) { shadow_.forget(start, end); }
  RaceTally& tally() { return tally_; }

 private:
  void release(const WorkPtr& work);
  void settle(const WorkPtr& work);
  [[nodiscard]] std::vector<const Work*> partnersOf(const Work& work) const;
  void findRaces(const Work& work, std::span<const Work* const> partners);

  std::vector<std::uint32_t> ticks_{0};
  std::uint64_t issued_ = 0;
  std::deque<WorkPtr> ready_;
  std::vector<WorkPtr> newPollers_;
  std::vector<WorkPtr> oldPollers_;
  check::Clock host_;
  Shadow shadow_;
  RaceTally tally_;
};

}  // namespace streamscope::races
