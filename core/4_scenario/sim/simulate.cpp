#include "core/4_scenario/sim/simulate.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/1_base/error.h"
#include "core/4_scenario/program/requirements.h"
#include "core/4_scenario/sim/host.h"

namespace streamscope {
namespace {

/// Long enough to see that what still runs is stuck.
Nanos cutOffAfter(Nanos halt) {
  return halt + std::max(halt / 4, 100 * kMicrosecond);
}

std::string describeSpin(const program::Call& waiter, const program::Flag& flag) {
  return flag.communicator
             ? fmt::format("waits for GPU {}", flag.device)
             : fmt::format("{} the flag '{}'",
                           waiter.is<program::WaitValue>() ? "waits for" : "spins on", flag.name);
}

void requireProfileSuits(const Program& program, const Profile& profile) {
  const sim::Multiprocessors sms(profile);
  const Abilities gpu{profile.computeCapability, static_cast<Bytes>(profile.sharedMemoryPerBlock),
                      profile.multiprocessors, profile.groupedSms(),
                      [&](const program::Kernel& kernel) {
                        return sms.needOf(kernel.threads, kernel.sharedMemory).blocksPerSm;
                      }};
  for (std::uint32_t device = 0; device < program.devices; ++device) {
    requireAbilities(program, device, gpu);
  }
}

Simulation run(const Program& program, const Profile& profile, const std::stop_token& stop,
               bool withCauses, sim::PlacementOrder* order = nullptr) {
  requireProfileSuits(program, profile);
  sim::World world(program, profile);
  world.placementOrder = order;
  if (withCauses) {
    world.holds.switchOn();
  }
  sim::Host host(world);
  world.agenda.spawn(host.run(0, program.calls.size()));
  while (world.agenda.step()) {
    if (stop.stop_requested()) {
      throw Error(Fault::Cancelled, "the run was cancelled");
    }
    if (world.agenda.now() == sim::Agenda::kEndOfTime) {
      throw Error(Fault::BadInput, "the scenario would run for more than 50 days");
    }
  }

  const Nanos halt = world.agenda.now();
  Simulation result{world.recorder.finish(cutOffAfter(halt)), world.flags.hang()};
  if (withCauses && !result.hang) {
    result.causes = world.holds.causes(result.trace.ops.size());
  }
  if (result.hang) {
    result.trace.info.warn(
        WarningKind::Deadlock,
        fmt::format(
            "the simulation ends in a deadlock at {}: '{}' {} for ever, and work that never "
            "starts is left out",
            formatDuration(halt), program[result.hang->waiter].label,
            describeSpin(program[result.hang->waiter], program[result.hang->flag])));
  }
  if (program.devices > profile.devices) {
    result.trace.info.warn(
        WarningKind::AddedGpus,
        fmt::format("the scenario uses {} GPUs and the profile has {}, so more "
                    "of the same were added; nothing about their working together was measured",
                    program.devices, profile.devices));
  }
  return result;
}

}  // namespace

Simulation simulate(const Program& program, const Profile& profile, const std::stop_token& stop) {
  return run(program, profile, stop, false);
}

Simulation simulateWithCauses(const Program& program, const Profile& profile) {
  return run(program, profile, {}, true);
}

Simulation simulateInOrder(const Program& program, const Profile& profile,
                           sim::PlacementOrder& order, const std::stop_token& stop) {
  return run(program, profile, stop, false, &order);
}

}  // namespace streamscope
