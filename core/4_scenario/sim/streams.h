#pragma once

#include <deque>
#include <vector>

#include "core/2_rules/stream_order.h"
#include "core/4_scenario/sim/gpu.h"

namespace streamscope::sim {

/// The work that has been issued to streams, each item held until CUDA's rules and its hardware
/// queue let it start.
class Streams {
 public:
  struct Item;
  using ItemId = Index<Item>;

  struct Submission {
    Index<program::Stream> stream;
    HardwareQueue* queue = nullptr;  ///< Null for what holds up no other stream.
    Nanos notBefore = 0;
    ItemId alsoAfter;
    OpId op;  ///< The operation that its body carries out, or the first of several.
    /// If set, it waits for this and not for the stream's last item. The body must keep it alive.
    Gate* trigger = nullptr;
    bool waitsForValue = false;  ///< Its body does, at the head of its queue.
  };

  explicit Streams(World& world);

  Gpu& gpuOf(Index<program::Stream> stream) { return gpus_[world_.program[stream].device]; }
  HardwareQueue& chooseQueue(Index<program::Stream> stream, Unit unit);
  /// For what needs no unit of its own, and goes where the stream's last work went.
  HardwareQueue& chooseQueue(Index<program::Stream> stream) {
    return chooseQueue(stream, streams_[stream.value()].unit);
  }

  ItemId submit(const Submission& submission, Task body = {});

  /// Notes that the stream's last item is a kernel, or that its last kernel can still be a primary.
  void setPrimary(Index<program::Stream> stream, std::shared_ptr<Milestones> kernel) {
    streams_[stream.value()].primary = std::move(kernel);
  }
  /// The kernel at whose trigger the stream's next one could start, or null.
  [[nodiscard]] std::shared_ptr<Milestones> primaryOf(Index<program::Stream> stream) const {
    return streams_[stream.value()].primary;
  }
  [[nodiscard]] bool staysIn(Index<program::Stream> stream, const HardwareQueue& queue) const {
    return streams_[stream.value()].lastQueue == &queue;
  }

  /// All later work on the GPU waits for all earlier work, and then for `pause`.
  void addBarrier(std::uint32_t device, Nanos pause);

  [[nodiscard]] bool isIdle(Index<program::Stream> stream) {
    return gate(streams_[stream.value()].last).isOpen();
  }
  /// An absent item counts as done.
  [[nodiscard]] auto done(ItemId item) { return gate(item).opened(); }
  /// Waits for all that the stream's next work would wait for.
  Task drainPredecessors(Index<program::Stream> stream) { return awaitAll({submit({stream})}); }
  /// Waits for what has been issued so far, to a stream or to a GPU.
  Task drainStream(Index<program::Stream> stream);
  Task drainDevice(std::uint32_t device);

 private:
  struct StreamState {
    ItemId last;
    const HardwareQueue* lastQueue = nullptr;
    std::shared_ptr<Milestones> primary;
    Unit unit = Unit::Sms;
    bool listed = false;  ///< In its GPU's `active`.
  };
  struct DeviceState {
    std::vector<Index<program::Stream>> active;  ///< All that may have work pending.
    ItemId barrier;
  };
  /// The items that one must wait for. Most have one, which needs no allocation.
  struct Predecessors {
    ItemId first;
    std::vector<ItemId> others;
  };

  Gate& gate(ItemId item);
  ItemId newItem();
  Predecessors pendingOn(std::uint32_t device);
  Task awaitAll(Predecessors items);
  Task carryOut(ItemId item, Submission submission, std::uint64_t ahead, Predecessors predecessors,
                Nanos gap, Task body);

  World& world_;
  StreamOrder order_;
  std::deque<Gpu> gpus_;
  std::vector<StreamState> streams_;
  std::vector<DeviceState> devices_;
  std::deque<Gate> gates_;  ///< Each opens when its item is done; the oldest are then dropped.
  std::size_t dropped_ = 0;
  Gate open_;
};

}  // namespace streamscope::sim
