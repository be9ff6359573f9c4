#pragma once

#include <array>
#include <vector>

#include "core/4_scenario/sim/streams.h"

namespace streamscope::sim {

/// CUDA's side of the calls that give work to streams. Each task lasts as long as its call holds
/// the host.
class Driver {
 public:
  /// The call being made: its place in the program, and its row in the trace.
  struct Site {
    CallPosition position;
    CallId row;
  };

  explicit Driver(World& world);

  /// A kernel, a copy, a memset or a callback.
  Task issueOperation(Site site);
  Task launchGraph(Site site);
  Task prefetch(Site site);
  Task record(Site site);
  Task wait(Site site);
  /// A wait for a value, or a write of one.
  Task useValue(Site site);
  /// What does nothing that takes time on the GPU, but has its turn in a stream.
  Task issueEmpty(Site site);
  Task syncEvent(Site site);

  Streams streams;

 private:
  using ItemId = Streams::ItemId;

  struct GraphRun;

  [[nodiscard]] Nanos costOf(const program::Call& call) const;
  Nanos coldnessOf(CallPosition position);
  [[nodiscard]] Nanos arrivalAfter(Nanos callTime) const;
  ItemId submit(Index<program::Stream> stream, HardwareQueue* queue, Nanos callTime, Task body = {},
                OpId op = {});
  Task roomIn(HardwareQueue& queue, CallId call);
  Task awaitRoom(HardwareQueue& queue, CallId call);
  Task awaitReturn(ItemId item);

  /// Whether the host moves its bytes through the staging buffers.
  [[nodiscard]] bool isStaged(const program::Call& call);
  [[nodiscard]] bool isWithinHost(const program::Call& call) const;
  /// `stream` is the one whose priority it has.
  BlockScheduler::Launch launchOf(const program::Call& call, CallPosition position, OpId op,
                                  Index<program::Stream> stream);
  Task issueWhole(Site site, OpId op);
  Task issueStaged(Site site, OpId op);
  void sendPiece(const program::Call& call, HardwareQueue& queue, OpId op, Bytes bytes);
  Task copyOnHost(Site site, OpId op);
  Task runHostCopy(const program::Copy& copy, OpId op);
  [[nodiscard]] Nanos stagingTime(const program::Region& host, Bytes bytes, bool upload) const;

  Task runOperation(const program::Call& call, const BlockScheduler::Launch& launch,
                    std::uint32_t queue);
  Task writeValue(Index<program::Flag> flag);
  Task runCallback(Nanos duration, OpId op);
  /// `hostCopies` counts the copies that the host makes, as they end.
  Task runGraph(Site site, OpId firstOp, std::uint32_t queue, Counter& hostCopies);
  /// From when the nodes that it follows have ended.
  Nanos gapBefore(const program::Graph& graph, std::size_t node);
  Task runNode(GraphRun& run, std::size_t node);
  Task runPrefetch(const program::Call& call, Nanos delay);

  World& world_;
  const Profile& profile_;
  Agenda& agenda_;
  std::vector<ItemId> events_;                  ///< The latest record of each.
  std::vector<std::array<ItemId, 2>> staging_;  ///< By stream: the last users of its two buffers.
  bool hasIssued_ = false;
  Semaphore callbackThread_{1};
  Nanos callbackThreadAwakeUntil_ = -1;
};

}  // namespace streamscope::sim
