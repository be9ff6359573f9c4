#pragma once

#include <span>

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

inline bool isBatch(const program::Call& call) {
  return call.is<program::Copy>() && call.as<program::Copy>()->batch;
}

inline Bytes bytesOf(const program::Copy& copy, const Program& program) {
  return copy.batch ? program[copy.batch].bytes : copy.from.bytes();
}

/// The copies of its batch, or else the copy itself.
inline std::span<const program::Copy> partsOf(const program::Copy& copy, const Program& program) {
  return copy.batch ? std::span(program[copy.batch].copies) : std::span(&copy, 1);
}

inline bool touchesPageable(const program::Copy& copy) {
  return copy.from.memory == Memory::Pageable || copy.to.memory == Memory::Pageable;
}

}  // namespace streamscope
