#pragma once

#include "core/4_scenario/program/program.h"

namespace streamscope {

/// As CUPTI gives it, for which managed memory is on the device.
inline CopyDirection directionOf(const program::Copy& copy, const Program& program) {
  if (isHostMemory(copy.from.memory)) {
    return isHostMemory(copy.to.memory) ? CopyDirection::HostToHost : CopyDirection::HostToDevice;
  }
  if (isHostMemory(copy.to.memory)) {
    return CopyDirection::DeviceToHost;
  }
  const bool apart = program[copy.from.buffer].device != program[copy.to.buffer].device;
  return apart ? CopyDirection::Peer : CopyDirection::DeviceToDevice;
}

inline bool touchesPageable(const program::Copy& copy) {
  return copy.from.memory == Memory::Pageable || copy.to.memory == Memory::Pageable;
}

}  // namespace streamscope
