#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "core/4_scenario/sim/multiprocessors.h"
#include "core/4_scenario/sim/world.h"

namespace streamscope::sim {

/// What a dependent launch can see of the kernel before it.
struct Milestones {
  Gate triggered;
  Gate ended;
};

/// Runs kernels on one GPU's SMs. A kernel's blocks are all placed before any of a later one of its
/// context, unless that has a higher priority; nothing is preempted.
class BlockScheduler {
 public:
  struct Launch {
    CallPosition position;
    OpId op;
    Index<program::Stream> stream;  ///< The stream whose SMs and L2 window it has.
    int priority = 0;
    std::shared_ptr<Milestones> own;      ///< Null if nothing can depend on it.
    std::shared_ptr<Milestones> primary;  ///< Set if it starts at that kernel's trigger.
  };

  BlockScheduler(World& world, MemorySystem& memory);

  /// `call` is a kernel, or a copy or a memset, which CUDA does with a kernel of its own.
  Task run(const program::Call& call, Launch launch);

 private:
  struct Grid {
    const program::Call& call;
    const program::Kernel& kernel;
    Launch launch;
    int priority = 0;
    Multiprocessors::Need need;
    Nanos spin = 0;
    Nanos admitted = 0;  ///< When it became resident.
    std::int64_t unplaced = 0;
    std::int64_t unfinished = 0;
    std::int64_t untriggered = 0;
    Multiprocessors::Placement starting;  ///< What has been placed at this instant.
    std::vector<Traffic> once;
    std::vector<Traffic> eachRound;
    std::vector<std::int64_t> doneByRound;  ///< Blocks; only if it signals.
    std::int64_t inCollective = 0;          ///< Blocks.
    Gate communicated;
    Gate finished;
  };

  [[nodiscard]] Multiprocessors::Need needOf(const program::Kernel& kernel,
                                             Index<program::Stream> stream) const;
  void planTraffic(Grid& grid);
  void enqueue(Grid& grid);
  Task enqueueTogether();
  void dispatch();
  void placeBlocks(Grid& grid);
  Task runBlocks(Grid& grid);
  [[nodiscard]] bool areTakenAlike(const Grid& grid, std::int64_t seats) const;
  void vacate(const Grid& grid, const Multiprocessors::Placement& placement);
  Task work(Grid& grid, const Multiprocessors::Placement& placement, std::int64_t waves);
  void trigger(Grid& grid, std::int64_t blocks);
  [[nodiscard]] Nanos pollingDelay(const Grid& grid, std::int64_t blocks) const;
  Task communicate(Grid& grid, std::int64_t blocks);
  Task move(const std::vector<Traffic>& traffic, const Grid& grid,
            const Multiprocessors::Placement& placement, std::int64_t waves);

  World& world_;
  MemorySystem& memory_;
  Multiprocessors sms_;
  Semaphore residentKernels_;
  std::vector<Grid*> released_;  ///< Grids released just now, if their order is to be chosen.
  std::deque<Grid*> waiting_;    ///< With blocks still to place: by priority, and then by age.
};

}  // namespace streamscope::sim
