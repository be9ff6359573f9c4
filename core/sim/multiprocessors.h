#pragma once

#include <cstdint>
#include <vector>

#include "core/profile/profile.h"

namespace streamscope::sim {

/// Which blocks are resident on which SMs. Neighbours in the same state are kept as one group, so
/// the cost follows the number of resident kernels, not that of SMs or blocks.
class Multiprocessors {
 public:
  /// What each block of a kernel needs.
  struct Need {
    std::int64_t threads = 0;
    std::int64_t sharedMemory = 0;
    /// The split of an SM's memory between shared and L1 that its kernel asks for. An SM can change
    /// its split only when it is empty.
    std::int64_t carveOut = 0;
    std::int64_t blocksPerSm = 0;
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
  };

  explicit Multiprocessors(const Profile& profile);

  [[nodiscard]] Need needOf(std::uint32_t threads, std::uint32_t sharedMemory) const;

  /// Places as many of `blocks` as fit, each on the SM with most room.
  Placement place(const Need& need, std::int64_t blocks);
  void release(const Need& need, const Placement& placement);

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
  void change(const Need& need, const Placement& placement, std::int64_t sign);

  const Profile& profile_;
  std::vector<Group> groups_;
  std::vector<Group> scratch_;
};

}  // namespace streamscope::sim
