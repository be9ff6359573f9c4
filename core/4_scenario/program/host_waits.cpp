#include "core/4_scenario/program/host_waits.h"

#include "core/4_scenario/program/copies.h"

namespace streamscope {
namespace {

using namespace program;

HostWait waitOfCopy(const Copy& copy, const Program& program, bool possible) {
  const CopyDirection direction = directionOf(copy, program);
  const bool managed = copy.from.memory == Memory::Managed || copy.to.memory == Memory::Managed;
  if (direction == CopyDirection::HostToHost ||
      (possible && (touchesPageable(copy) || (copy.plain && managed)))) {
    return HostWait::Completion;
  }
  if (!copy.plain || (!isHostMemory(copy.from.memory) && !isHostMemory(copy.to.memory))) {
    return HostWait::None;
  }
  // A pageable source has been staged on return, but may not have arrived.
  return copy.from.memory == Memory::Pageable ? HostWait::EarlierWork : HostWait::Completion;
}

}  // namespace

HostWait hostWaitOf(const program::Call& call, const Program& program, Certainty certainty) {
  const bool possible = certainty == Certainty::Possible;
  const bool launchBlocking = program.settings.launchBlocking;
  if (call.is<Kernel, LaunchGraph>()) {
    return launchBlocking ? HostWait::Completion : HostWait::None;
  }
  if (const auto* copy = call.as<Copy>()) {
    return waitOfCopy(*copy, program, possible);
  }
  if (const auto* fill = call.as<Memset>()) {
    const bool waits =
        (fill->plain && isHostMemory(fill->to.memory)) || (possible && launchBlocking);
    return waits ? HostWait::Completion : HostWait::None;
  }
  const bool plainFree = call.is<Free>() && !call.stream && !call.as<Free>()->isOfPool &&
                         program[call.as<Free>()->buffer].memory != Memory::Pageable;
  return possible && (plainFree || call.is<Unregister>()) ? HostWait::Device : HostWait::None;
}

}  // namespace streamscope
