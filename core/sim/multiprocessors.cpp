#include "core/sim/multiprocessors.h"

#include <algorithm>
#include <array>

namespace streamscope::sim {
namespace {

constexpr std::int64_t kWarp = 32;
constexpr std::int64_t kSharedMemoryUnit = 128;
/// The sizes that CUDA gives an SM's shared memory, short of all of it.
constexpr std::array<std::int64_t, 5> kCarveOutsKib{32, 64, 100, 132, 164};

std::int64_t roundedUp(std::int64_t value, std::int64_t unit) {
  return (value + unit - 1) / unit * unit;
}

}  // namespace

Multiprocessors::Multiprocessors(const Profile& profile)
    : profile_(profile), groups_{{0, profile.multiprocessors}} {}

Multiprocessors::Need Multiprocessors::needOf(std::uint32_t threads,
                                              std::uint32_t sharedMemory) const {
  const std::int64_t reserved = profile_.sharedMemoryPerSm - profile_.sharedMemoryPerBlock;
  Need need{.threads = roundedUp(threads, kWarp),
            .sharedMemory = std::min(roundedUp(sharedMemory, kSharedMemoryUnit) + reserved,
                                     profile_.sharedMemoryPerSm),
            .carveOut = profile_.sharedMemoryPerSm};
  need.blocksPerSm = roomIn({}, need);
  const auto* const enough = std::ranges::find_if(kCarveOutsKib, [&](std::int64_t size) {
    return size << 10 >= need.blocksPerSm * need.sharedMemory;
  });
  if (enough != kCarveOutsKib.end()) {
    need.carveOut = std::min(need.carveOut, *enough << 10);
  }
  return need;
}

std::int64_t Multiprocessors::roomIn(const Load& load, const Need& need) const {
  const std::int64_t carveOut = load.blocks == 0 ? need.carveOut : load.carveOut;
  if (carveOut < need.carveOut) {
    return 0;
  }
  const std::int64_t room = std::min(profile_.blocksPerSm - load.blocks,
                                     (profile_.threadsPerSm - load.threads) / need.threads);
  return need.sharedMemory == 0
             ? room
             : std::min(room, (carveOut - load.sharedMemory) / need.sharedMemory);
}

Multiprocessors::Placement Multiprocessors::place(const Need& need, std::int64_t blocks) {
  std::int64_t level = 0;
  for (Group& group : groups_) {
    group.room = roomIn(group.load, need);
    level = std::max(level, group.room);
  }
  // Like water: every SM is filled until it has room for `level`, and some with that much get one
  // more.
  std::int64_t left = blocks;
  for (; level > 0; --level) {
    std::int64_t layer = 0;
    for (const Group& group : groups_) {
      layer += group.room >= level ? group.end - group.first : 0;
    }
    if (layer > left) {
      break;
    }
    left -= layer;
  }

  Placement placement;
  const auto seat = [&](std::int64_t first, std::int64_t end, std::int64_t each) {
    if (first < end && each > 0) {
      placement.seats.push_back({first, end, each});
      placement.blocks += (end - first) * each;
      placement.sms += end - first;
    }
  };
  for (const Group& group : groups_) {
    const std::int64_t lucky =
        level > 0 && group.room >= level ? std::min(left, group.end - group.first) : 0;
    left -= lucky;
    seat(group.first, group.first + lucky, group.room - level + 1);
    seat(group.first + lucky, group.end, group.room - level);
  }
  if (placement.blocks > 0) {
    change(need, placement, 1);
  }
  return placement;
}

void Multiprocessors::release(const Need& need, const Placement& placement) {
  change(need, placement, -1);
}

void Multiprocessors::change(const Need& need, const Placement& placement, std::int64_t sign) {
  scratch_.clear();
  const auto append = [&](std::int64_t first, std::int64_t end, Load load, std::int64_t blocks) {
    load = {load.blocks + blocks, load.threads + blocks * need.threads,
            load.sharedMemory + blocks * need.sharedMemory,
            load.blocks == 0 ? need.carveOut : load.carveOut};
    load.carveOut = load.blocks == 0 ? 0 : load.carveOut;
    if (!scratch_.empty() && scratch_.back().load == load) {
      scratch_.back().end = end;
    } else {
      scratch_.push_back({first, end, load});
    }
  };
  auto seats = placement.seats.begin();
  for (const Group& group : groups_) {
    for (std::int64_t at = group.first; at < group.end;) {
      const bool more = seats != placement.seats.end();
      const bool inside = more && seats->first <= at;
      const std::int64_t end =
          more ? std::min(group.end, inside ? seats->end : seats->first) : group.end;
      append(at, end, group.load, inside ? sign * seats->blocks : 0);
      seats += inside && end == seats->end ? 1 : 0;
      at = end;
    }
  }
  groups_.swap(scratch_);
}

}  // namespace streamscope::sim
