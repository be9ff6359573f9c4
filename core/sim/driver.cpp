#include "core/sim/driver.h"

#include <algorithm>
#include <cmath>

#include "core/semantics/copies.h"
#include "core/semantics/host_waits.h"

namespace streamscope::sim {

using namespace program;

Driver::Driver(World& world)
    : streams(world),
      world_(world),
      profile_(world.profile),
      agenda_(world.agenda),
      events_(world.program.events.size()),
      staging_(world.program.streams.size()) {}

Nanos Driver::costOf(const program::Call& call) const {
  if (call.is<Callback>()) {
    return profile_.callbackCall;
  }
  const bool usesEngine = call.is<Copy>() && directionOf(*call.as<Copy>(), world_.program) !=
                                                 CopyDirection::DeviceToDevice;
  return usesEngine ? profile_.copyCall : profile_.launchCall;
}

/// The GPU sees the work a little after the call returns.
Driver::ItemId Driver::submit(Index<program::Stream> stream, HardwareQueue* queue, Nanos callTime,
                              Task body) {
  return streams.submit({stream, queue, agenda_.now() + callTime + profile_.launchLatency},
                        std::move(body));
}

Task Driver::awaitRoom(HardwareQueue& queue, CallId call) {
  const Nanos since = agenda_.now();
  co_await queue.started.reached(queue.entries + 1 - profile_.launchQueue);
  world_.recorder.addOverhead(call, OverheadKind::LaunchQueueFull, since);
}

Task Driver::awaitReturn(ItemId item) {
  co_await streams.done(item);
  co_await agenda_.after(profile_.syncLatency);
}

Task Driver::issueOperation(Site site) {
  const program::Call& call = world_.program[site.position];
  const OpId op = world_.recorder.addOp(site.row, call);
  if (const Copy* copy = call.as<Copy>()) {
    if (directionOf(*copy, world_.program) == CopyDirection::HostToHost) {
      return copyOnHost(site, op);
    }
    if (touchesPageable(*copy) && streams.gpuOf(call.stream).unitFor(call) != Unit::Sms) {
      return issueStaged(site, op);
    }
  }
  return issueWhole(site, op);
}

Task Driver::issueWhole(Site site, OpId op) {
  const program::Call& call = world_.program[site.position];
  const HostWait wait = hostWaitOf(call, world_.program, Certainty::Guaranteed);
  if (wait == HostWait::EarlierWork) {
    co_await streams.drainPredecessors(call.stream);
  }
  if (call.is<Kernel>() && call.as<Kernel>()->cold) {
    const Nanos since = agenda_.now();
    co_await agenda_.after(profile_.moduleLoad);
    world_.recorder.addOverhead(site.row, OverheadKind::ModuleLoad, since);
    streams.addBarrier(world_.program[call.stream].device, profile_.crossGap);
  }
  HardwareQueue& queue =
      call.is<Callback>()
          ? streams.chooseQueue(call.stream)
          : streams.chooseQueue(call.stream, streams.gpuOf(call.stream).unitFor(call));
  if (!call.is<Callback>()) {
    world_.recorder.setQueue(op, queue.kind, queue.number);
  }
  if (queue.entries - queue.started.value() >= static_cast<std::uint64_t>(profile_.launchQueue)) {
    co_await awaitRoom(queue, site.row);
  }
  const Nanos cost = costOf(call);
  const ItemId item = submit(call.stream, &queue, cost,
                             runOperation(call, {site.position, op, call.stream}, queue.number));
  co_await agenda_.after(cost);
  const bool blocks = call.is<Memset>() && world_.program.settings.launchBlocking;
  if (blocks || wait == HostWait::Completion ||
      (call.is<Copy>() && call.as<Copy>()->to.memory == Memory::Pageable)) {
    co_await awaitReturn(item);
  }
}

/// The CPU's prefetcher must start afresh in each row, which costs about the root of the row's
/// width, up to a page. To write part of a cache line, the CPU must fetch it first.
Nanos Driver::stagingTime(const Region& host, Bytes bytes, bool upload) const {
  constexpr Bytes kCacheLine = 64;
  constexpr Bytes kPage = 4096;
  constexpr double kProfiledWidth = 256;
  const Nanos contiguous = timeFor(bytes, upload ? profile_.stageUpRate : profile_.stageDownRate);
  if (!host.is2D() || host.pitch == host.width) {
    return contiguous;
  }
  const double rows =
      static_cast<double>(bytes) / static_cast<double>(host.width) *
      std::sqrt(static_cast<double>(std::clamp(host.width, kCacheLine, kPage)) / kProfiledWidth);
  if (!upload && host.width < kCacheLine) {
    return contiguous + timeFor(2 * rows, profile_.stageUpRowRate);
  }
  return contiguous + timeFor(rows, upload ? profile_.stageUpRowRate : profile_.stageDownRowRate);
}

/// Pageable memory goes piece by piece through two pinned buffers: the host fills or empties one
/// while the engine has the other.
Task Driver::issueStaged(Site site, OpId op) {
  const program::Call& call = world_.program[site.position];
  const Copy& copy = *call.as<Copy>();
  Gpu& gpu = streams.gpuOf(call.stream);
  const Unit unit = gpu.unitFor(call);
  const bool upload = unit == Unit::Upload;
  const Region& host = upload ? copy.from : copy.to;
  if (hostWaitOf(call, world_.program, Certainty::Guaranteed) == HostWait::EarlierWork) {
    co_await streams.drainPredecessors(call.stream);
  }
  HardwareQueue& queue = streams.chooseQueue(call.stream, unit);
  world_.recorder.setQueue(op, queue.kind, queue.number);
  co_await agenda_.after(profile_.copyCall + (upload ? profile_.stageCall : 0));

  const auto pieceSize = static_cast<Bytes>(profile_.stagingBuffer);
  const Bytes pieces = (host.bytes() + pieceSize - 1) / pieceSize;
  const auto sizeOf = [&](Bytes piece) {
    return std::min(pieceSize, host.bytes() - piece * pieceSize);
  };
  std::array<ItemId, 2>& buffers = staging_[call.stream.value()];
  const auto send = [&](Bytes piece) {
    const Bytes rows = host.is2D() ? std::max<Bytes>(sizeOf(piece) / host.width, 1) : 1;
    buffers = {buffers[1], submit(call.stream, &queue, 0,
                                  gpu.copy(unit, sizeOf(piece), rows, op, queue.number))};
  };
  if (!upload) {
    send(0);
  }
  for (Bytes piece = 0; piece < pieces; ++piece) {
    const bool sendsNext = !upload && piece + 1 < pieces;
    if (sendsNext) {
      send(piece + 1);
    }
    co_await streams.done(buffers[upload || sendsNext ? 0 : 1]);
    co_await agenda_.after(stagingTime(host, sizeOf(piece), upload));
    if (upload) {
      send(piece);
    }
  }
  co_await agenda_.after(upload ? 0 : profile_.stageCall);
}

Task Driver::copyOnHost(Site site, OpId op) {
  const program::Call& call = world_.program[site.position];
  co_await streams.drainPredecessors(call.stream);
  world_.recorder.startOp(op);
  co_await agenda_.after(profile_.copyCall +
                         timeFor(call.as<Copy>()->from.bytes(), profile_.hostCopyRate));
  world_.recorder.endOp(op);
}

Task Driver::runOperation(const program::Call& call, BlockScheduler::Launch launch,
                          std::uint32_t queue) {
  if (const auto* callback = call.as<Callback>()) {
    return runCallback(callback->duration, launch.op);
  }
  return streams.gpuOf(launch.stream).run(call, launch, queue);
}

/// One thread runs the callbacks of all streams, and sleeps when it has none.
Task Driver::runCallback(Nanos duration, OpId op) {
  co_await callbackThread_.acquire();
  const bool awake = agenda_.now() <= callbackThreadAwakeUntil_;
  co_await agenda_.after(awake ? profile_.streamGap : profile_.callbackWake);
  world_.recorder.startOp(op);
  co_await agenda_.after(duration);
  world_.recorder.endOp(op);
  callbackThreadAwakeUntil_ = agenda_.now() + 3 * profile_.crossGap;
  callbackThread_.release(agenda_);
  co_await agenda_.after(profile_.crossGap);
}

struct Driver::GraphRun {
  const Graph& graph;
  Site site;
  OpId firstOp;
  std::uint32_t queue;
  std::vector<Gate> ended;
};

Task Driver::launchGraph(Site site) {
  const program::Call& call = world_.program[site.position];
  const Graph& graph = world_.program[call.as<LaunchGraph>()->graph];
  HardwareQueue& queue = streams.chooseQueue(call.stream, Unit::Sms);
  OpId firstOp;
  for (std::uint32_t node = 0; node < graph.nodes.size(); ++node) {
    firstOp = std::min(firstOp, world_.recorder.addOp(site.row, graph.nodes[node].call, node + 1));
  }
  if (queue.entries - queue.started.value() >= static_cast<std::uint64_t>(profile_.launchQueue)) {
    co_await awaitRoom(queue, site.row);
  }
  const Nanos cost =
      profile_.graphCall + profile_.graphCallPerNode * static_cast<Nanos>(graph.nodes.size());
  const ItemId item = submit(call.stream, &queue, cost, runGraph(site, firstOp, queue.number));
  co_await agenda_.after(cost);
  if (hostWaitOf(call, world_.program, Certainty::Guaranteed) == HostWait::Completion) {
    co_await awaitReturn(item);
  }
}

Task Driver::runGraph(Site site, OpId firstOp, std::uint32_t queue) {
  const Graph& graph = world_.program[world_.program[site.position].as<LaunchGraph>()->graph];
  GraphRun run{graph, site, firstOp, queue, std::vector<Gate>(graph.nodes.size())};
  // Branches run in queues of their own, which must be forked and joined.
  const bool branches = std::ranges::any_of(graph.nodes, [&](const Graph::Node& node) {
    return node.call.stream != graph.nodes.front().call.stream;
  });
  co_await agenda_.after(branches ? profile_.crossGap : profile_.streamGap);
  for (std::size_t node = 0; node < graph.nodes.size(); ++node) {
    agenda_.spawn(runNode(run, node));
  }
  for (Gate& node : run.ended) {
    co_await node.opened();
  }
}

Task Driver::runNode(GraphRun& run, std::size_t node) {
  const program::Call& call = run.graph.nodes[node].call;
  const Index<program::Stream> stream = world_.program[run.site.position].stream;
  bool amongKernels = call.is<Kernel>();
  for (const std::uint32_t earlier : run.graph.nodes[node].after) {
    amongKernels = amongKernels && run.graph.nodes[earlier].call.is<Kernel>();
    co_await run.ended[earlier].opened();
  }
  co_await agenda_.after(amongKernels ? profile_.graphGap : profile_.crossGap);
  co_await runOperation(call, {run.site.position, OpId(run.firstOp.value() + node), stream},
                        run.queue);
  run.ended[node].open(agenda_);
}

/// On an idle stream the calling thread does the driver's share of the work; otherwise a thread of
/// the driver's does it, once the stream gets there.
Task Driver::prefetch(Site site) {
  const program::Call& call = world_.program[site.position];
  const bool idle = streams.isIdle(call.stream);
  const ItemId item = submit(call.stream, nullptr, profile_.launchCall,
                             runPrefetch(call, idle ? 0 : profile_.callbackWake));
  co_await agenda_.after(profile_.launchCall);
  if (idle) {
    co_await streams.done(item);
  }
}

Task Driver::runPrefetch(const program::Call& call, Nanos delay) {
  const auto& [region, toHost] = *call.as<Prefetch>();
  co_await agenda_.after(delay);
  const Bytes moved = world_.pages.migrate(
      region, toHost ? ManagedPages::kHost : world_.program[call.stream].device);
  co_await streams.gpuOf(call.stream).memory.prefetch(moved, toHost);
}

/// Only a record that takes the time needs the GPU, and so a place in a queue.
Task Driver::record(Site site) {
  const program::Call& call = world_.program[site.position];
  const Index<Event> event = call.as<Record>()->event;
  const bool timing = world_.program[event].timing;
  const Nanos cost = timing ? profile_.timedEventCall : profile_.eventCall;
  world_.recorder.addMark(site.row, MarkKind::Record, event);
  events_[event.value()] = timing ? submit(call.stream, &streams.chooseQueue(call.stream), cost)
                                  : streams.submit({call.stream});
  co_await agenda_.after(cost);
}

/// A wait takes no place in a queue: the stream's next work carries it.
Task Driver::wait(Site site) {
  const program::Call& call = world_.program[site.position];
  const Index<Event> event = call.as<Wait>()->event;
  world_.recorder.addMark(site.row, MarkKind::Wait, event);
  streams.submit({.stream = call.stream, .alsoAfter = events_[event.value()]});
  co_await agenda_.after(profile_.eventCall);
}

Task Driver::issueEmpty(Site site) {
  streams.submit({world_.program[site.position].stream});
  co_await agenda_.after(profile_.launchCall);
}

Task Driver::syncEvent(Site site) {
  const Index<Event> event = world_.program[site.position].as<Sync>()->event;
  world_.recorder.addMark(site.row, MarkKind::HostWait, event);
  co_await streams.done(events_[event.value()]);
}

}  // namespace streamscope::sim
