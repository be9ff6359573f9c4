#include "core/4_scenario/sim/block_scheduler.h"

#include <algorithm>
#include <cmath>

#include "core/4_scenario/program/kernel_shape.h"

namespace streamscope::sim {
namespace {

using program::Access;
using program::Kernel;
using program::Region;

Kernel builtInKernel(const program::Call& call) {
  const Region& to =
      call.is<program::Copy>() ? call.as<program::Copy>()->to : call.as<program::Memset>()->to;
  return {.blocks = builtInBlocks(to.bytes()), .threads = kBuiltInThreads, .streamsMemory = true};
}

/// The driver serves faults in batches, and more threads fill those better. A profile's speeds are
/// for 192 blocks of 256 threads.
double faultEfficiencyOf(const Kernel& kernel) {
  constexpr double kProfiledThreads = 192 * 256;
  const double threads = static_cast<double>(kernel.blocks) * kernel.threads;
  return std::cbrt(std::clamp(threads / kProfiledThreads, 2.0 / 3, 3.0));
}

Nanos inWaves(Nanos time, std::int64_t waves) {
  return std::min(time, Agenda::kEndOfTime / waves) * waves;
}

}  // namespace

BlockScheduler::BlockScheduler(World& world, MemorySystem& memory)
    : world_(world),
      memory_(memory),
      sms_(world.profile),
      residentKernels_(world.profile.residentKernels) {}

Task BlockScheduler::run(const program::Call& call, Launch launch) {
  const Kernel builtIn = call.is<Kernel>() ? Kernel() : builtInKernel(call);
  const Kernel& kernel = call.is<Kernel>() ? *call.as<Kernel>() : builtIn;
  Grid grid{.call = call,
            .kernel = kernel,
            .launch = launch,
            .priority = world_.profile.clampPriority(launch.priority),
            .need = needOf(kernel, launch.stream),
            .unplaced = kernel.blocks,
            .unfinished = kernel.blocks,
            .untriggered = kernel.blocks};
  grid.spin = spinOfBlock(kernel, grid.need.blocksPerSm * world_.profile.multiprocessors);
  if (!kernel.onlySpins()) {
    planTraffic(grid);
    grid.doneByRound.resize(kernel.signalled ? kernel.rounds : 0);
  }

  const Nanos arrived = world_.agenda.now();
  co_await residentKernels_.acquire();
  world_.holds.held(launch.op, Cause::KernelLimit, arrived);
  grid.admitted = world_.agenda.now();
  if (world_.placementOrder == nullptr) {
    enqueue(grid);
  } else if (released_.push_back(&grid); released_.size() == 1) {
    world_.agenda.spawn(enqueueTogether());
  }
  co_await grid.finished.opened();
  residentKernels_.release(world_.agenda);
  world_.recorder.endOp(launch.op);
  if (launch.own) {
    trigger(grid, grid.untriggered);
    if (launch.primary) {  // Even if it skipped its wait, what follows it follows both.
      co_await launch.primary->ended.opened();
    }
    launch.own->ended.open(world_.agenda);
  }
}

/// Green contexts take the last SMs, in the order of their declaration.
Multiprocessors::Need BlockScheduler::needOf(const Kernel& kernel,
                                             Index<program::Stream> stream) const {
  const Program& program = world_.program;
  Multiprocessors::Need need = sms_.needOf(kernel.threads, kernel.sharedMemory);
  need.cluster = kernel.cluster;
  need.isCooperative = kernel.cooperative;
  if (const Index<program::GreenContext> own = program[stream].greenContext) {
    for (const program::GreenContext& earlier :
         std::span(program.greenContexts).first(own.value())) {
      need.allowed.end -= earlier.device == program[own].device ? earlier.sms : 0;
    }
    need.allowed.first = need.allowed.end - program[own].sms;
  }
  return need;
}

/// Not even an urgent kernel gets past a cooperative one that is waiting for room.
void BlockScheduler::enqueue(Grid& grid) {
  const auto staysAhead = [&](const Grid* other) {
    return other->priority <= grid.priority ||
           (other->need.isCooperative && other == waiting_.front());
  };
  waiting_.insert(std::find_if(waiting_.rbegin(), waiting_.rend(), staysAhead).base(), &grid);
  dispatch();
}

/// One end releases the next kernel of its own stream a little sooner than those of others.
Task BlockScheduler::enqueueTogether() {
  const Profile& profile = world_.profile;
  co_await world_.agenda.after(std::abs(profile.crossGap - profile.streamGap) + 1);
  std::vector<Grid*> grids = std::exchange(released_, {});
  std::vector<PlacementOrder::Kernel> kernels;
  kernels.reserve(grids.size());
  for (const Grid* grid : grids) {
    const Kernel& kernel = grid->kernel;
    const Index<program::Flag> raised =
        kernel.collective ? entryFlagOf(grid->call, world_.program) : kernel.signalled;
    kernels.push_back({{kernel.blocks, kernel.threads, kernel.sharedMemory, grid->priority,
                        kernel.awaited, raised},
                       grid->launch.position,
                       &grid->call});
  }
  while (!grids.empty()) {
    const auto next = static_cast<std::ptrdiff_t>(world_.placementOrder->next(kernels));
    enqueue(*grids[next]);
    grids.erase(grids.begin() + next);
    kernels.erase(kernels.begin() + next);
  }
}

void BlockScheduler::planTraffic(Grid& grid) {
  const program::Call& call = grid.call;
  const Region* const loaded = grid.kernel.loads ? &world_.program[grid.kernel.loads] : nullptr;
  forEachAccess(call, world_.program, [&](const Region& region, Access access) {
    if (&region == loaded || grid.kernel.streamsMemory) {
      memory_.addTraffic(region, access, grid.launch.stream,
                         &region == loaded ? grid.once : grid.eachRound);
    }
  });
  const auto faults = std::ranges::partition(
      grid.eachRound, [](const Traffic& traffic) { return !traffic.isFaults; });
  grid.once.insert(grid.once.end(), faults.begin(), faults.end());
  grid.eachRound.erase(faults.begin(), faults.end());
  if (!call.is<Kernel>()) {  // CUDA's own kernels keep many reads in flight.
    for (Traffic& traffic : grid.eachRound) {
      traffic.perThread = SharedRate::kUnlimited;
    }
  }
}

/// A kernel that lacks room holds up the later ones of its context, unless it has clusters.
void BlockScheduler::dispatch() {
  std::vector<Multiprocessors::Span> heldUp;
  for (auto next = waiting_.begin(); next != waiting_.end();) {
    Grid& grid = **next;
    const bool isItsTurn = std::ranges::count(heldUp, grid.need.allowed) == 0;
    if (isItsTurn) {
      placeBlocks(grid);
    }
    next = grid.unplaced == 0 ? waiting_.erase(next) : next + 1;
    if (isItsTurn && grid.unplaced > 0 && grid.need.cluster == 1) {
      if (world_.program.greenContexts.empty()) {
        return;
      }
      heldUp.push_back(grid.need.allowed);
    }
  }
}

void BlockScheduler::placeBlocks(Grid& grid) {
  Multiprocessors::Placement placement = sms_.place(grid.need, grid.unplaced);
  if (placement.blocks == 0) {
    return;
  }
  grid.unplaced -= placement.blocks;
  world_.holds.held(grid.launch.op, Cause::SmResources, grid.admitted);
  if (grid.launch.primary && !grid.launch.primary->ended.isOpen()) {
    world_.holds.startedEarly(grid.launch.op);
  }
  world_.startOp(grid.launch.op);
  if (grid.starting.blocks == 0) {
    grid.starting = std::move(placement);
    world_.agenda.spawn(runBlocks(grid));
  } else {
    grid.starting.merge(placement);
  }
}

/// Blocks that are placed at one instant end together.
Task BlockScheduler::runBlocks(Grid& grid) {
  const Profile& profile = world_.profile;
  Agenda& agenda = world_.agenda;
  if (grid.unplaced > 0) {
    co_await agenda.endOfInstant();
  }
  const Multiprocessors::Placement placement = std::exchange(grid.starting, {});
  const Nanos overhead =
      std::max(profile.blockOverhead, timeFor(placement.blocks, profile.blockRate));
  if (grid.kernel.onlySpins()) {
    // Waves that end before anything else happens would each take the same seats again.
    const Nanos wave = overhead + grid.spin;
    const bool isNext = !waiting_.empty() && waiting_.front() == &grid;
    const std::int64_t repeats = isNext ? (grid.unplaced - 1) / placement.blocks : 0;
    const std::int64_t skipped = std::min(repeats, (agenda.nextTime() - agenda.now()) / wave);
    grid.unplaced -= skipped * placement.blocks;
    grid.unfinished -= skipped * placement.blocks;
    co_await agenda.after(wave * (1 + skipped));
  } else if (grid.kernel.collective) {
    co_await agenda.after(overhead);
    co_await communicate(grid, placement.blocks);
  } else {
    // In a vast grid, one wave stands for several, or it would take minutes to simulate.
    constexpr std::int64_t kMostSteps = 4096;
    const std::int64_t steps =
        grid.kernel.blocks / (grid.need.blocksPerSm * profile.multiprocessors) * grid.kernel.rounds;
    const std::int64_t skipped =
        std::clamp<std::int64_t>((grid.unplaced - 1) / placement.blocks, 0, steps / kMostSteps);
    grid.unplaced -= skipped * placement.blocks;
    grid.unfinished -= skipped * placement.blocks;
    co_await agenda.after(overhead * (1 + skipped));
    co_await work(grid, placement, 1 + skipped);
  }
  vacate(grid, placement);
  grid.unfinished -= placement.blocks;
  if (grid.unfinished == 0) {
    grid.finished.open(agenda);
  }
}

/// Whether blocks just like those of `grid` are waiting to take all of so many seats.
bool BlockScheduler::areTakenAlike(const Grid& grid, std::int64_t seats) const {
  for (auto next = waiting_.begin();
       next != waiting_.end() && (*next)->need == grid.need && seats > 0; ++next) {
    seats -= (*next)->unplaced;
  }
  return seats <= 0;
}

/// The order in which seats fall free matters only if other blocks get them, or some stay empty.
void BlockScheduler::vacate(const Grid& grid, const Multiprocessors::Placement& placement) {
  const bool fewSms = placement.sms <= (world_.profile.multiprocessors + 3) / 4;
  if (waiting_.empty() || fewSms || areTakenAlike(grid, placement.blocks)) {
    sms_.release(grid.need, placement);
    dispatch();
    return;
  }
  for (const Multiprocessors::Placement& part : sms_.inOrderOfEnding(placement)) {
    sms_.release(grid.need, part);
    dispatch();
  }
}

Task BlockScheduler::work(Grid& grid, const Multiprocessors::Placement& placement,
                          std::int64_t waves) {
  const Kernel& kernel = grid.kernel;
  co_await world_.agenda.after(inWaves(kernel.prologue, waves));
  if (grid.launch.primary && kernel.dependence == program::Dependence::Waits) {
    co_await grid.launch.primary->ended.opened();
  }
  if (kernel.trigger == 0) {
    trigger(grid, placement.blocks * waves);
  }
  co_await move(grid.once, grid, placement, waves);
  for (std::uint32_t round = 0; round < kernel.rounds; ++round) {
    if (kernel.awaited) {
      co_await world_.flags.await(kernel.awaited, round + 1, grid.launch.position);
      co_await world_.agenda.after(pollingDelay(grid, placement.blocks));
    }
    co_await move(grid.eachRound, grid, placement, waves);
    const Nanos end =
        world_.agenda.now() + inWaves(grid.spin + world_.profile.blockOverhead, waves);
    if (const Nanos into = kernel.trigger.value_or(0); into > 0) {
      co_await world_.agenda.until(end - (grid.spin - into) - world_.profile.blockOverhead);
      trigger(grid, placement.blocks * waves);
    }
    co_await world_.agenda.until(end);
    if (kernel.signalled) {
      grid.doneByRound[round] += placement.blocks * waves;
      if (grid.doneByRound[round] == kernel.blocks) {
        world_.flags.signal(kernel.signalled);
      }
    }
  }
}

void BlockScheduler::trigger(Grid& grid, std::int64_t blocks) {
  grid.untriggered -= blocks;
  if (blocks > 0 && grid.untriggered == 0 && grid.launch.own) {
    grid.launch.own->triggered.open(world_.agenda);
  }
}

/// The host serves reads in turn, so each block that polls adds a trip over the link. In a crowd,
/// the round's own reads from the host and its answer wait among those reads too.
Nanos BlockScheduler::pollingDelay(const Grid& grid, std::int64_t blocks) const {
  constexpr std::int64_t kCrowd = 15;
  const std::int64_t others = blocks - 1;
  if (grid.kernel.relays) {
    return others == 0 ? 0 : 2 * world_.profile.memoryLatency;
  }
  const std::int64_t ownTrips =
      1 + std::ranges::count(grid.eachRound, &memory_.upload, &Traffic::through);
  return others * world_.profile.linkLatency * (kCrowd + ownTrips * std::min(others, kCrowd)) /
         kCrowd;
}

/// Blocks keep their seats while they wait for the other GPUs.
Task BlockScheduler::communicate(Grid& grid, std::int64_t blocks) {
  grid.inCollective += blocks;
  if (grid.inCollective == blocks) {
    co_await world_.collectives.takePart(grid.call, grid.launch.position, grid.inCollective,
                                         memory_.peer);
    grid.communicated.open(world_.agenda);
  }
  co_await grid.communicated.opened();
}

Task BlockScheduler::move(const std::vector<Traffic>& traffic, const Grid& grid,
                          const Multiprocessors::Placement& placement, std::int64_t waves) {
  const auto blocks = static_cast<double>(placement.blocks);
  const double smLimit = static_cast<double>(placement.sms) * world_.profile.smRate;
  const bool faults = std::ranges::any_of(grid.once, &Traffic::isFaults);
  // In slices, so that faults which begin meanwhile can stall it.
  const int slices = memory_.canStall() && !faults ? 8 : 1;
  for (const Traffic& each : traffic) {
    const double bytes = each.bytes * blocks * static_cast<double>(waves) / grid.kernel.blocks;
    if (each.isFaults) {
      world_.holds.faulted(grid.launch.op);
      memory_.beginFaulting();
      co_await each.through->transfer(bytes / faultEfficiencyOf(grid.kernel));
      memory_.endFaulting();
      continue;
    }
    for (int slice = 0; slice < slices; ++slice) {
      if (!faults) {
        co_await memory_.unstalled();
      }
      co_await each.through->transfer(
          bytes / slices, std::min(each.perThread * blocks * grid.kernel.threads, smLimit));
    }
  }
}

}  // namespace streamscope::sim
