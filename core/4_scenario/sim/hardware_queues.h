#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/3_trace/rows.h"
#include "core/4_scenario/program/program.h"
#include "core/4_scenario/sim/waiting.h"

namespace streamscope::sim {

/// Starts its entries in the order of issue, so one that must wait holds up other streams' too.
struct HardwareQueue {
  ChannelKind kind = ChannelKind::Compute;
  std::uint32_t number = 0;  ///< Unique on its GPU.
  std::uint64_t entries = 0;
  Counter started;
  Index<program::Stream> lastUser;
  std::uint64_t lastUse = 0;
  std::uint32_t valueWaits = 0;  ///< Among the entries that it still has.
};

/// The queues that feed one engine, or the SMs, and the driver's choice among them.
class QueuePool {
 public:
  QueuePool(ChannelKind kind, std::uint32_t firstNumber, std::size_t queues, std::size_t streams)
      : queues_(queues), lastUsed_(streams) {
    for (HardwareQueue& queue : queues_) {
      queue.kind = kind;
      queue.number = firstNumber++;
    }
  }

  /// A stream keeps its queue until another stream has used it, even with work pending there.
  /// It then takes the one that was used longest ago, and avoids those that wait for a value.
  HardwareQueue& choose(Index<program::Stream> stream) {
    HardwareQueue*& queue = lastUsed_[stream.value()];
    if (queue == nullptr || queue->lastUser != stream) {
      queue = &*std::ranges::min_element(queues_, {}, [](const HardwareQueue& each) {
        return std::pair(each.valueWaits > 0, each.lastUse);
      });
    }
    queue->lastUser = stream;
    queue->lastUse = ++uses_;
    return *queue;
  }

 private:
  std::vector<HardwareQueue> queues_;
  std::vector<HardwareQueue*> lastUsed_;  ///< By stream.
  std::uint64_t uses_ = 0;
};

}  // namespace streamscope::sim
