#include "core/4_scenario/sim/other_orders.h"

#include <algorithm>
#include <deque>
#include <numeric>

#include <fmt/core.h>

namespace streamscope::sim {
namespace {

// Every order of seven different kernels, in a scenario of up to 400 calls.
constexpr std::size_t kMostOrders = 5040;
constexpr std::size_t kMostCallsInAll = 2'000'000;

using Choices = PlacementOrder::Choices;

/// Each order that agrees with the one that was tried up to some choice, and differs in that.
void addDepartures(Choices settled, const PlacementOrder& tried, std::size_t most,
                   std::deque<Choices>& orders) {
  for (const auto& [rivals, taken] : tried.openChoices) {
    for (auto other = rivals.begin(); other != rivals.end() && orders.size() < most;
         other = std::upper_bound(other, rivals.end(), *other)) {
      if (*other != taken) {
        orders.emplace_back(settled)[rivals] = *other;
      }
    }
    settled[rivals] = taken;
  }
}

/// Whether kernels that spin could hold the room that another needs. Collectives cannot if they
/// leave an SM free, as only one of each communicator is resident at a time.
bool canKeepOthersOut(const Program& program, const Profile& profile) {
  bool awaitsFlag = false;
  std::vector<std::uint32_t> mostBlocks(program.communicators.size());
  program.forEachCallAndNode([&](const program::Call& call) {
    const auto* const kernel = call.as<program::Kernel>();
    awaitsFlag = awaitsFlag || (kernel != nullptr && kernel->awaited);
    if (kernel != nullptr && kernel->collective) {
      std::uint32_t& most = mostBlocks[program[kernel->collective].communicator.value()];
      most = std::max(most, kernel->blocks);
    }
  });
  return awaitsFlag || std::reduce(mostBlocks.begin(), mostBlocks.end()) >= profile.multiprocessors;
}

}  // namespace

Simulation simulateUntilHang(const Program& program, const Profile& profile,
                             const std::stop_token& stop) {
  Simulation usual = simulate(program, profile, stop);
  if (usual.hang || !canKeepOthersOut(program, profile)) {
    return usual;
  }
  const std::size_t size = std::max(program.calls.size(), usual.trace.ops.size());
  std::deque<Choices> orders(1);
  for (std::size_t left = std::clamp<std::size_t>(kMostCallsInAll / size, 2, kMostOrders);
       left > 0 && !orders.empty(); --left, orders.pop_front()) {
    PlacementOrder order(orders.front());
    if (Simulation other = simulateInOrder(program, profile, order, stop); other.hang) {
      other.hang->placedFirst = order.placedFirst.position;
      return other;
    }
    addDepartures(orders.front(), order, left, orders);
  }
  return usual;
}

std::optional<std::string> otherOutcomeOf(const Program& program, const Profile& profile,
                                          Nanos usualWall, const std::stop_token& stop) {
  constexpr std::size_t kMostSteps = 2000;
  constexpr std::size_t kMostTried = 8;
  std::size_t steps = 0;
  program.forEachAsIssued([&](CallPosition /*position*/, const program::Call& call) {
    steps += call.is<program::Kernel>() ? call.as<program::Kernel>()->rounds : 1;
  });
  if (steps > kMostSteps) {
    return std::nullopt;
  }
  const auto wallIn = [&](PlacementOrder& order) {
    return extentOf(simulateInOrder(program, profile, order, stop).trace).duration();
  };
  // Gathering the kernels takes time, so the orders are compared with each other.
  PlacementOrder usual({});
  const Nanos baseline = wallIn(usual);
  std::deque<Choices> orders;
  addDepartures({}, usual, kMostTried, orders);
  std::optional<std::string> sentence;
  Nanos largest = usualWall / 20;
  for (const Choices& choices : orders) {
    PlacementOrder order(choices);
    if (const Nanos change = wallIn(order) - baseline;
        std::abs(change) > largest && order.placedFirst.call != nullptr) {
      largest = std::abs(change);
      sentence = fmt::format(
          "some kernels are released together, and a GPU may place any of them first; this "
          "timeline takes {}, but with '{}' first it takes {}",
          formatDuration(usualWall), order.placedFirst.call->label,
          formatDuration(usualWall + change));
    }
  }
  return sentence;
}

}  // namespace streamscope::sim
