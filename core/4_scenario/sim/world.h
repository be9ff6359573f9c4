#pragma once

#include "core/4_scenario/sim/collectives.h"
#include "core/4_scenario/sim/hold_log.h"
#include "core/4_scenario/sim/memory_system.h"
#include "core/4_scenario/sim/placement_order.h"
#include "core/4_scenario/sim/recorder.h"

namespace streamscope::sim {

/// What the host and all the GPUs have in common.
struct World {
  World(const Program& programToRun, const Profile& machine)
      : program(programToRun),
        profile(machine),
        recorder(agenda, machine, programToRun),
        holds(agenda),
        flags(agenda, programToRun.flags.size(), machine.flagLatency),
        collectives(agenda, machine, programToRun, flags),
        pages(programToRun),
        hasDependentLaunches(hasKernel(programToRun, [](const program::Kernel& kernel) {
          return kernel.dependence != program::Dependence::Ordinary;
        })) {}

  void startOp(OpId op) {
    recorder.startOp(op);
    holds.started(op);
  }

  const Program& program;
  const Profile& profile;
  Agenda agenda;
  Recorder recorder;
  HoldLog holds;
  Flags flags;
  Collectives collectives;
  ManagedPages pages;
  bool hasDependentLaunches;
  PlacementOrder* placementOrder = nullptr;  ///< With none, kernels are placed as they come.
};

}  // namespace streamscope::sim
