#include "core/4_scenario/sim/multiprocessors.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "core/4_scenario/program/kernel_shape.h"

namespace streamscope::sim {
namespace {

constexpr std::int64_t kSharedMemoryUnit = 128;
/// The sizes that CUDA gives an SM's shared memory, short of all of it.
constexpr std::array<std::int64_t, 8> kCarveOutsKib{8, 16, 32, 64, 100, 132, 164, 196};

/// An SM holds no more blocks than this if they are in clusters.
constexpr std::int64_t kClusteredBlocksPerSm = 8;

/// The SMs of each GPC, within which a cluster must lie. Blocks go first to the SMs that are in
/// none, and then to the GPCs in turn, so that is how the SMs are numbered.
std::vector<std::vector<std::int64_t>> gpcsOf(const Profile& profile) {
  constexpr std::int64_t kSmsInGpc = 16;
  const std::int64_t grouped = profile.groupedSms();
  std::vector<std::vector<std::int64_t>> gpcs((grouped + kSmsInGpc - 1) / kSmsInGpc);
  std::int64_t next = profile.multiprocessors - grouped;
  for (std::int64_t place = 0; place < kSmsInGpc; ++place) {
    for (std::int64_t gpc = 0; gpc * kSmsInGpc + place < grouped; ++gpc) {
      gpcs[gpc].push_back(next++);
    }
  }
  return gpcs;
}

std::int64_t roundedUp(std::int64_t value, std::int64_t unit) {
  return (value + unit - 1) / unit * unit;
}

}  // namespace

void Multiprocessors::Placement::add(const Seats& more) {
  if (more.first < more.end && more.blocks > 0) {
    if (!seats.empty() && seats.back().end == more.first && seats.back().blocks == more.blocks) {
      seats.back().end = more.end;
    } else {
      seats.push_back(more);
    }
    blocks += (more.end - more.first) * more.blocks;
    sms += more.end - more.first;
  }
}

void Multiprocessors::Placement::merge(const Placement& other) {
  // Each is an SM, and how much the count of blocks changes there.
  std::vector<std::pair<std::int64_t, std::int64_t>> steps;
  for (const std::vector<Seats>* list : {&std::as_const(seats), &other.seats}) {
    for (const Seats& each : *list) {
      steps.emplace_back(each.first, each.blocks);
      steps.emplace_back(each.end, -each.blocks);
    }
  }
  std::ranges::sort(steps);
  *this = {};
  std::int64_t count = 0;
  for (std::size_t i = 0; i + 1 < steps.size(); ++i) {
    count += steps[i].second;
    add({steps[i].first, steps[i + 1].first, count});
  }
}

Multiprocessors::Multiprocessors(const Profile& profile)
    : profile_(profile), groups_{{0, profile.multiprocessors}} {}

Multiprocessors::Need Multiprocessors::needOf(std::uint32_t threads,
                                              std::uint32_t sharedMemory) const {
  const std::int64_t reserved = profile_.sharedMemoryPerSm - profile_.sharedMemoryPerBlock;
  Need need{.threads = roundedUp(threads, kWarp),
            .sharedMemory = std::min(roundedUp(sharedMemory, kSharedMemoryUnit) + reserved,
                                     profile_.sharedMemoryPerSm),
            .carveOut = profile_.sharedMemoryPerSm,
            .allowed = {0, profile_.multiprocessors}};
  need.blocksPerSm = roomIn({}, need);
  const auto carveOutFor = [&](std::int64_t bytes) {
    const auto* const enough =
        std::ranges::find_if(kCarveOutsKib, [&](std::int64_t size) { return size << 10 >= bytes; });
    return enough == kCarveOutsKib.end() ? profile_.sharedMemoryPerSm
                                         : std::min(*enough << 10, profile_.sharedMemoryPerSm);
  };
  // CUDA asks for enough to fill the SM with such blocks. It sets aside room for up to two and a
  // half times as many, if they are small and that leaves about half of the memory to L1.
  const std::int64_t generous =
      std::min(need.blocksPerSm > 2 ? need.blocksPerSm * 5 / 2 : 0, profile_.blocksPerSm);
  need.leastCarveOut = carveOutFor(need.blocksPerSm * need.sharedMemory);
  need.carveOut =
      std::max(need.leastCarveOut,
               carveOutFor(std::min(generous * need.sharedMemory, profile_.sharedMemoryPerSm / 2)));
  return need;
}

std::int64_t Multiprocessors::roomIn(const Load& load, const Need& need) const {
  const std::int64_t carveOut = load.blocks == 0 ? need.carveOut : load.carveOut;
  if (carveOut < need.leastCarveOut) {
    return 0;
  }
  const std::int64_t mostBlocks = need.cluster > 1 ? kClusteredBlocksPerSm : profile_.blocksPerSm;
  const std::int64_t room = std::min(std::max<std::int64_t>(mostBlocks - load.blocks, 0),
                                     (profile_.threadsPerSm - load.threads) / need.threads);
  return need.sharedMemory == 0
             ? room
             : std::min(room, (carveOut - load.sharedMemory) / need.sharedMemory);
}

std::int64_t Multiprocessors::findRoom(const Need& need) {
  for (const std::int64_t edge : {need.allowed.first, need.allowed.end}) {
    if (const auto group = std::ranges::upper_bound(groups_, edge, {}, &Group::end);
        group != groups_.end() && group->first < edge) {
      const Group before{std::exchange(group->first, edge), edge, group->load};
      groups_.insert(group, before);
    }
  }
  std::int64_t room = 0;
  for (Group& group : groups_) {
    const bool isAllowed = group.first >= need.allowed.first && group.end <= need.allowed.end;
    group.room = isAllowed ? roomIn(group.load, need) : 0;
    room += group.room * (group.end - group.first);
  }
  return room;
}

Multiprocessors::Placement Multiprocessors::place(const Need& need, std::int64_t blocks) {
  const std::int64_t room = findRoom(need);
  if (room < (need.isCooperative ? blocks : need.cluster)) {
    return {};
  }
  // Any SM has a neighbour for a pair, and a green context is made of whole groups.
  const bool needsGpcs = need.cluster > 2 && need.allowed == Span{0, profile_.multiprocessors} &&
                         profile_.groupedSms() > 0;
  Placement placement = needsGpcs ? spreadClusters(blocks, need.cluster)
                                  : spread(std::min(blocks, room / need.cluster * need.cluster));
  if (placement.blocks > 0) {
    change(need, placement, 1);
  }
  return placement;
}

Multiprocessors::Placement Multiprocessors::spreadClusters(std::int64_t blocks,
                                                           std::int64_t cluster) const {
  std::vector<std::int64_t> room;
  for (const Group& group : groups_) {
    room.resize(group.end, group.room);
  }
  const auto roomOf = [&](std::int64_t sm) { return room[sm]; };
  const std::vector<std::vector<std::int64_t>> gpcs = gpcsOf(profile_);
  std::vector<std::int64_t> taken(room.size());
  for (std::int64_t before = -1; blocks != before;) {
    before = blocks;
    for (const std::vector<std::int64_t>& gpc : gpcs) {
      if (blocks == 0 || std::transform_reduce(gpc.begin(), gpc.end(), std::int64_t{0}, std::plus(),
                                               roomOf) < cluster) {
        continue;
      }
      for (std::int64_t block = 0; block < cluster; ++block, --blocks) {
        const std::int64_t sm = std::ranges::max(gpc, {}, roomOf);
        --room[sm];
        ++taken[sm];
      }
    }
  }
  Placement placement;
  for (std::int64_t sm = 0; sm < std::ssize(taken); ++sm) {
    placement.add({sm, sm + 1, taken[sm]});
  }
  return placement;
}

Multiprocessors::Placement Multiprocessors::spread(std::int64_t blocks) const {
  std::int64_t level = std::ranges::max(groups_, {}, &Group::room).room;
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
  for (const Group& group : groups_) {
    const std::int64_t lucky =
        level > 0 && group.room >= level ? std::min(left, group.end - group.first) : 0;
    left -= lucky;
    placement.add({group.first, group.first + lucky, group.room - level + 1});
    placement.add({group.first + lucky, group.end, group.room - level});
  }
  return placement;
}

void Multiprocessors::release(const Need& need, const Placement& placement) {
  change(need, placement, -1);
}

/// Half of the blocks of each SM and then the rest, a quarter of the SMs at a time. Finer steps
/// predict no better.
std::vector<Multiprocessors::Placement> Multiprocessors::inOrderOfEnding(
    const Placement& placement) const {
  constexpr std::int64_t kQuarters = 4;
  std::vector<Placement> parts;
  for (const bool firstHalf : {true, false}) {
    for (std::int64_t quarter = 0; quarter < kQuarters; ++quarter) {
      Placement part;
      for (const Seats& seats : placement.seats) {
        part.add({std::max(seats.first, profile_.multiprocessors * quarter / kQuarters),
                  std::min(seats.end, profile_.multiprocessors * (quarter + 1) / kQuarters),
                  (seats.blocks + (firstHalf ? 1 : 0)) / 2});
      }
      if (part.blocks > 0) {
        parts.push_back(std::move(part));
      }
    }
  }
  return parts;
}

void Multiprocessors::append(const Seats& added, Load load, const Need& need) {
  load.carveOut = load.blocks == 0 ? need.carveOut : load.carveOut;
  load.blocks += added.blocks;
  load.threads += added.blocks * need.threads;
  load.sharedMemory += added.blocks * need.sharedMemory;
  load.carveOut = load.blocks == 0 ? 0 : load.carveOut;
  if (!scratch_.empty() && scratch_.back().load == load) {
    scratch_.back().end = added.end;
  } else {
    scratch_.push_back({added.first, added.end, load});
  }
}

void Multiprocessors::change(const Need& need, const Placement& placement, std::int64_t sign) {
  scratch_.clear();
  auto seats = placement.seats.begin();
  for (const Group& group : groups_) {
    for (std::int64_t at = group.first; at < group.end;) {
      const Seats next = seats == placement.seats.end() ? Seats{group.end, group.end} : *seats;
      const bool inside = next.first <= at;
      const std::int64_t end = std::min(group.end, inside ? next.end : next.first);
      append({at, end, inside ? sign * next.blocks : 0}, group.load, need);
      seats += inside && end == next.end ? 1 : 0;
      at = end;
    }
  }
  groups_.swap(scratch_);
}

}  // namespace streamscope::sim
