#include "core/4_scenario/sim/gpu.h"

#include <algorithm>

#include "core/4_scenario/program/copies.h"

namespace streamscope::sim {

using program::Copy;

Gpu::Gpu(World& world, std::uint32_t device)
    : memory(world.agenda, world.profile, world.program, world.pages, world.recorder, device),
      world_(world),
      blocks_(world, memory) {
  const auto queues = static_cast<std::uint32_t>(
      std::min<std::int64_t>(world.program.settings.connections, world.profile.hardwareQueues));
  for (std::uint32_t engine = 0; engine <= engineOf(Unit::Peer); ++engine) {
    pools_.emplace_back(engine == 0 ? ChannelKind::Compute : ChannelKind::Copy, engine * queues,
                        queues, world.program.streams.size());
    if (engine > 0) {  // A copy that follows another in its stream is ready just in time.
      engines_.emplace_back(world.agenda, world.profile.streamGap + 1);
    }
  }
}

std::size_t Gpu::engineOf(Unit unit) const {
  return std::min(static_cast<std::int64_t>(unit), world_.profile.copyEngines);
}

/// A small upload travels inside the commands of a compute queue.
bool Gpu::isInline(const program::Call& call) const {
  const Copy* const copy = call.as<Copy>();
  if (copy == nullptr || copy->batch || copy->to.memory != Memory::Device ||
      !isHostMemory(copy->from.memory)) {
    return false;
  }
  const Profile& profile = world_.profile;
  return copy->from.bytes() <= static_cast<Bytes>(copy->from.memory == Memory::Pageable
                                                      ? profile.inlinePageable
                                                      : profile.inlinePinned);
}

Unit Gpu::unitFor(const program::Call& call) const {
  const Copy* const copy = call.as<Copy>();
  if (copy == nullptr || copy->from.memory == Memory::Managed ||
      copy->to.memory == Memory::Managed || isInline(call)) {
    return Unit::Sms;
  }
  switch (directionOf(*copy, world_.program)) {
    case CopyDirection::HostToDevice:
      return Unit::Upload;
    case CopyDirection::DeviceToHost:
      return Unit::Download;
    case CopyDirection::Peer:
      return Unit::Peer;
    default:
      return Unit::Sms;
  }
}

Task Gpu::run(const program::Call& call, const BlockScheduler::Launch& launch,
              std::uint32_t queue) {
  if (const Unit unit = unitFor(call); unit != Unit::Sms) {
    const Copy& whole = *call.as<Copy>();
    return copy(
        unit, bytesOf(whole, world_.program), whole.from.rows, launch.op, queue,
        whole.batch ? world_.profile.batchedCopy * std::ssize(partsOf(whole, world_.program)) : 1);
  }
  return isInline(call) ? copyInline(call.as<Copy>()->from.bytes(), launch.op)
                        : blocks_.run(call, launch);
}

Task Gpu::copy(Unit unit, Bytes bytes, std::uint64_t rows, OpId op, std::uint32_t queue,
               Nanos leastTime) {
  SharedRate& direction = unit == Unit::Upload ? memory.upload : memory.download;
  SharedRate& link = unit == Unit::Peer ? memory.peer : direction;
  CopyEngine& engine = engines_[engineOf(unit) - 1];
  const Nanos arrived = world_.agenda.now();
  co_await engine.acquire(queue);
  world_.holds.held(op, Cause::CopyEngine, arrived);
  world_.startOp(op);
  co_await world_.agenda.after(world_.profile.copyOverhead);
  const auto size = static_cast<double>(bytes);
  co_await link.transfer(size, std::min(size / static_cast<double>(rows) * world_.profile.rowRate,
                                        size / static_cast<double>(leastTime)));
  world_.recorder.endOp(op);
  engine.release();
}

Task Gpu::copyInline(Bytes bytes, OpId op) {
  world_.startOp(op);
  co_await world_.agenda.after(world_.profile.blockOverhead +
                               timeFor(bytes, world_.profile.uploadRate));
  world_.recorder.endOp(op);
}

}  // namespace streamscope::sim
