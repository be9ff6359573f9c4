// The words for a deadlock.

#include <algorithm>
#include <span>

#include <fmt/core.h>

#include "core/1_base/text.h"
#include "core/4_scenario/check/problem_list.h"
#include "core/4_scenario/program/api_calls.h"

namespace streamscope::check {
namespace {

using namespace program;
using Reason = Stall::Reason;

/// The collectives that a GPU issues, of the communicators that `other` is in too.
std::vector<Actor> sharedCollectives(const Program& program, std::uint32_t device,
                                     std::uint32_t other) {
  std::vector<Actor> shared;
  program.forEachAsIssued([&](CallPosition position, const program::Call& call) {
    const program::Collective* const collective = collectiveOf(call, program);
    if (collective != nullptr && program[call.stream].device == device &&
        entryFlagOf(collective->communicator, other, program)) {
      shared.push_back({position, &call});
    }
  });
  return shared;
}

/// It has no call if there are too few.
Actor nthOf(std::uint64_t nth, Index<Communicator> communicator, std::span<const Actor> collectives,
            const Program& program) {
  const auto found = std::ranges::find_if(collectives, [&](const Actor& each) {
    return collectiveOf(*each.call, program)->communicator == communicator && --nth == 0;
  });
  return found == collectives.end() ? Actor() : *found;
}

std::string kindAndSize(const program::Collective& collective) {
  return fmt::format("{} {} of {} bytes",
                     collective.kind == CollectiveKind::ReduceScatter ? "a" : "an",
                     titleOf(collective.kind), collective.bytes);
}

}  // namespace

std::pair<std::string, std::string> ProblemList::obstacleAndFix(const Stall& stall,
                                                                std::string_view gpu) const {
  const CallPosition held = stall.held ? stall.held : stall.signaller;
  const std::string& signaller = program_[held].label;
  const std::string obstacle = stall.obstacle ? name(actorAt(stall.obstacle)) : "";
  const std::string ownStream =
      fmt::format("Give '{}' a non-blocking stream of its own.", signaller);
  switch (stall.reason) {
    case Reason::Spinning:
      return {stall.obstacle == stall.signaller
                  ? "is spinning itself"
                  : "comes after " + obstacle + ", which never returns",
              "Let one side signal before it awaits."};
    case Reason::HostBlocked:
      return {
          fmt::format(
              "is never issued: before it, the host can be blocked forever in {}, a call of {}",
              obstacle, apiNameOf(program_[stall.obstacle], program_)),
          program_[stall.obstacle].is<Kernel, LaunchGraph>()
              ? "Turn 'launch_blocking' off."
              : fmt::format("Issue '{}' before '{}'.", signaller, program_[stall.obstacle].label)};
    case Reason::StreamOrder:
      return {"is behind " + obstacle + " in its stream", ownStream};
    case Reason::DefaultStream:
      return {"must follow " + obstacle + " by the rule of the legacy default stream", ownStream};
    case Reason::Event:
      return {"is behind " + obstacle + ", whose event never completes",
              "Record that event before the kernel that spins, or do not wait for it."};
    case Reason::Loading:
      return {
          fmt::format("{} cold, and loading a kernel waits for all running work",
                      stall.obstacle == held ? "is" : "is issued after " + obstacle + ", which is"),
          fmt::format("Remove 'cold' from '{}'. In a real program, launch that kernel once before "
                      "the one that spins.",
                      program_[stall.obstacle].label)};
    default:
      if (program_[stall.waiter].is<WaitValue>()) {
        return {fmt::format("cannot get to its signal on the simulated {}: a wait for a value "
                            "holds up its whole hardware queue, which other streams share",
                            gpu),
                fmt::format("Issue '{}' before the wait, use an event, or raise 'connections'.",
                            signaller)};
      }
      return {fmt::format("cannot {} on the simulated {}: the SMs, a hardware queue "
                          "or the launch queue are held by work that waits for the spin{}",
                          program_[stall.flag].communicator ? "start" : "get to its signal", gpu,
                          stall.obstacle ? fmt::format(". That happens if {} is placed before the "
                                                       "kernels that are released with it",
                                                       obstacle)
                                         : ""),
              "Use few enough blocks for all to be resident, and issue the signalling work before "
              "any that waits behind the spin."};
  }
}

std::string ProblemList::throughSync(const Stall& stall) const {
  return stall.sync ? fmt::format("is never issued: before it, the host waits in {} for {}, which ",
                                  name(actorAt(stall.sync)), name(actorAt(stall.held)))
                    : "";
}

void ProblemList::deadlock(const Stall& stall, std::string_view gpu) {
  if (program_[stall.flag].communicator) {
    return deadlockInCollective(stall, gpu);
  }
  Problem& problem = *add(ProblemKind::Deadlock, actorAt(stall.waiter), actorAt(stall.signaller));
  const std::string& flag = program_[stall.flag].name;
  const std::string start = fmt::format(
      "{} {} until the flag '{}' reaches {}, but", name(actorAt(stall.waiter)),
      program_[stall.waiter].is<WaitValue>() ? "holds its stream" : "spins", flag, stall.value + 1);
  if (stall.reason == Reason::TooFewSignals) {
    problem.message =
        stall.signaller ? fmt::format("{} it is signalled only {}, last by {}.", start,
                                      counted(stall.value, "time"), name(actorAt(stall.signaller)))
                        : start + " nothing signals it.";
    problem.fix = fmt::format("Signal '{}' once for each round or await.", flag);
    return;
  }
  const auto [obstacle, fix] = obstacleAndFix(stall, gpu);
  problem.message = fmt::format("{} {}, which would signal it, {}{}.", start,
                                name(actorAt(stall.signaller)), throughSync(stall), obstacle);
  problem.fix = fix;
}

void ProblemList::deadlockInCollective(const Stall& stall, std::string_view gpu) {
  const Index<Communicator> communicator = program_[stall.flag].communicator;
  const std::uint32_t waiting = program_[program_[stall.waiter].stream].device;
  const std::uint32_t absent = program_[stall.flag].device;
  const std::vector<Actor> ours = sharedCollectives(program_, waiting, absent);
  const std::vector<Actor> theirs = sharedCollectives(program_, absent, waiting);
  const Actor waiter = nthOf(stall.value + 1, communicator, ours, program_);
  const Actor partner = nthOf(stall.value + 1, communicator, theirs, program_);
  const auto collective = [&](const Actor& actor) { return *collectiveOf(*actor.call, program_); };

  Problem& problem = *add(ProblemKind::Deadlock, waiter, partner);
  const std::string start = fmt::format(
      "{} on GPU {} waits for GPU {} to enter collective {} of the communicator '{}', but",
      name(waiter), waiting, absent, stall.value + 1, program_[communicator].name);
  problem.fix = "Issue the same collectives, in the same order, on every GPU.";
  if (partner.call == nullptr) {
    problem.message = fmt::format("{} that GPU issues {}.", start,
                                  stall.value == 0 ? "none" : fmt::format("only {}", stall.value));
  } else if (collective(waiter) != collective(partner)) {
    problem.message = fmt::format("{} that GPU has {} in its place, which is {} and not {}.", start,
                                  name(partner), kindAndSize(collective(partner)),
                                  kindAndSize(collective(waiter)));
  } else {
    const auto [obstacle, fix] = obstacleAndFix(stall, gpu);
    problem.message =
        fmt::format("{} {} on that GPU {}{}.", start, name(partner), throughSync(stall), obstacle);
    if (std::ranges::equal(ours, theirs, {}, collective, collective)) {
      problem.fix = fix;
    }
  }
}

}  // namespace streamscope::check
