#pragma once

#include <deque>

#include "core/4_scenario/sim/block_scheduler.h"
#include "core/4_scenario/sim/copy_engine.h"
#include "core/4_scenario/sim/hardware_queues.h"

namespace streamscope::sim {

/// The part of a GPU that does a piece of work.
enum class Unit : std::uint8_t { Sms, Upload, Download, Peer };

/// One GPU: its queues, its SMs and its copy engines.
class Gpu {
 public:
  Gpu(World& world, std::uint32_t device);

  /// Where a kernel, a memset or a copy runs. Managed memory and small uploads take no engine.
  [[nodiscard]] Unit unitFor(const program::Call& call) const;
  QueuePool& queuesOf(Unit unit) { return pools_[engineOf(unit)]; }

  /// Runs a kernel, a memset or a copy, on whichever unit does that.
  Task run(const program::Call& call, const BlockScheduler::Launch& launch, std::uint32_t queue);
  /// Moves `rows` of `bytes` in all with a copy engine.
  Task copy(Unit unit, Bytes bytes, std::uint64_t rows, OpId op, std::uint32_t queue,
            Nanos leastTime = 1);

  MemorySystem memory;

 private:
  /// 0 for the SMs, and from 1 for the copy engines.
  [[nodiscard]] std::size_t engineOf(Unit unit) const;
  [[nodiscard]] bool isInline(const program::Call& call) const;
  Task copyInline(Bytes bytes, OpId op);

  World& world_;
  BlockScheduler blocks_;
  std::deque<QueuePool> pools_;
  std::deque<CopyEngine> engines_;
};

}  // namespace streamscope::sim
