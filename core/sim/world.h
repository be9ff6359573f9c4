#pragma once

#include "core/sim/flags.h"
#include "core/sim/memory_system.h"
#include "core/sim/recorder.h"

namespace streamscope::sim {

/// What the host and all the GPUs have in common.
struct World {
  World(const Program& programToRun, const Profile& machine)
      : program(programToRun),
        profile(machine),
        recorder(agenda, machine, programToRun),
        flags(agenda, programToRun.flags.size(), machine.flagLatency),
        pages(programToRun) {}

  const Program& program;
  const Profile& profile;
  Agenda agenda;
  Recorder recorder;
  Flags flags;
  ManagedPages pages;
};

}  // namespace streamscope::sim
