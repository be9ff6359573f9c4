#pragma once

#include <cstdint>
#include <vector>

#include "core/4_scenario/profile/profile.h"

namespace streamscope::sim {

/// Which blocks are resident on which SMs. Neighbours in the same state are kept as one group, so
/// the cost follows the number of resident kernels, not that of SMs or blocks.
class Multiprocessors {
 public:
  /// The SMs from `first` up to `end`.
  struct Span {
    std::int64_t first = 0;
    std::int64_t end = 0;
    bool operator==(const Span&) const = default;
  };

  /// What each block of a kernel needs.
  struct Need {
    std::int64_t threads = 0;
    std::int64_t sharedMemory = 0;
    /// How much of an SM's memory is shared rather than L1, which can change only when the SM is
    /// empty: what the kernel sets on an empty SM, and the least with which it joins others.
    std::int64_t carveOut = 0;
    std::int64_t leastCarveOut = 0;
    std::int64_t blocksPerSm = 0;
    Span allowed;
    std::int64_t cluster = 1;
    bool isCooperative = false;
    bool operator==(const Need&) const = default;
  };

  /// `blocks` on each of the SMs from `first` up to `end`.
  struct Seats {
    std::int64_t first = 0;
    std::int64_t end = 0;
    std::int64_t blocks = 0;
  };

  struct Placement {
    std::vector<Seats> seats;
    std::int64_t blocks = 0;
    std::int64_t sms = 0;

    /// They must lie after those that it has.
    void add(const Seats& more);
    void merge(const Placement& other);
  };

  explicit Multiprocessors(const Profile& profile);

  [[nodiscard]] Need needOf(std::uint32_t threads, std::uint32_t sharedMemory) const;

  /// Places as many of `blocks` as fit, each on the SM with most room. A cluster is placed whole,
  /// and so is a cooperative grid.
  Placement place(const Need& need, std::int64_t blocks);
  void release(const Need& need, const Placement& placement);

  /// Blocks that started together end within a fraction of a microsecond, but not at once, and
  /// each seat is taken as it falls free. This is the order in which they do.
  [[nodiscard]] std::vector<Placement> inOrderOfEnding(const Placement& placement) const;

 private:
  struct Load {
    std::int64_t blocks = 0;
    std::int64_t threads = 0;
    std::int64_t sharedMemory = 0;
    std::int64_t carveOut = 0;
    bool operator==(const Load&) const = default;
  };
  struct Group {
    std::int64_t first = 0;
    std::int64_t end = 0;
    Load load;
    std::int64_t room = 0;  ///< For the kernel being placed.
  };

  [[nodiscard]] std::int64_t roomIn(const Load& load, const Need& need) const;
  /// Cuts the groups where the allowed SMs start and end, and returns the room in them all.
  std::int64_t findRoom(const Need& need);
  [[nodiscard]] Placement spread(std::int64_t blocks) const;
  [[nodiscard]] Placement spreadClusters(std::int64_t blocks, std::int64_t cluster) const;
  /// Adds SMs to `scratch_`, with `added.blocks` more each than `load` has.
  void append(const Seats& added, Load load, const Need& need);
  void change(const Need& need, const Placement& placement, std::int64_t sign);

  const Profile& profile_;
  std::vector<Group> groups_;
  std::vector<Group> scratch_;
};

}  // namespace streamscope::sim
