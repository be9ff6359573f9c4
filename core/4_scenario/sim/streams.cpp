#include "core/4_scenario/sim/streams.h"

namespace streamscope::sim {

Streams::Streams(World& world)
    : world_(world), streams_(world.program.streams.size()), devices_(world.program.devices) {
  for (const program::Stream& stream : world.program.streams) {
    order_.addStream(stream.kind, stream.device);
  }
  for (std::uint32_t device = 0; device < world.program.devices; ++device) {
    gpus_.emplace_back(world, device);
  }
  open_.open(world.agenda);
}

Gate& Streams::gate(ItemId item) {
  return !item || item.value() < dropped_ ? open_ : gates_[item.value() - dropped_];
}

Streams::ItemId Streams::newItem() {
  for (; !gates_.empty() && gates_.front().isOpen(); ++dropped_) {
    gates_.pop_front();
  }
  gates_.emplace_back();
  return ItemId(dropped_ + gates_.size() - 1);
}

HardwareQueue& Streams::chooseQueue(Index<program::Stream> stream, Unit unit) {
  streams_[stream.value()].unit = unit;
  return gpuOf(stream).queuesOf(unit).choose(stream);
}

Streams::ItemId Streams::submit(const Submission& submission, Task body) {
  const ItemId item = newItem();
  StreamState& stream = streams_[submission.stream.value()];
  DeviceState& device = devices_[world_.program[submission.stream].device];

  Predecessors predecessors{submission.trigger == nullptr ? stream.last : ItemId()};
  const auto follow = [&](ItemId other, Cause cause) {
    if (gate(other).isOpen() || (submission.trigger != nullptr && other == stream.last)) {
      return;
    }
    world_.holds.follows(item.value(), other.value(), cause);
    if (other != stream.last) {
      predecessors.others.push_back(other);
    }
  };
  for (const auto [earlier, rule] : order_.issue(submission.stream.value(), item.value())) {
    follow(ItemId(earlier),
           rule == StreamOrder::Rule::SameStream ? Cause::StreamOrder : Cause::DefaultStream);
  }
  follow(submission.alsoAfter, Cause::EventWait);
  follow(device.barrier, Cause::ModuleLoad);

  Nanos gap = 0;
  std::uint64_t ahead = 0;
  if (submission.queue != nullptr) {
    const bool sameQueue = stream.lastQueue == submission.queue && predecessors.others.empty();
    gap = sameQueue ? world_.profile.streamGap : world_.profile.crossGap;
    ahead = submission.queue->entries++;
    submission.queue->valueWaits += submission.waitsForValue ? 1 : 0;
  }
  if (submission.queue != nullptr || !predecessors.others.empty()) {
    stream.lastQueue = submission.queue;
  }
  stream.last = item;
  stream.primary = nullptr;
  if (!std::exchange(stream.listed, true)) {
    device.active.push_back(submission.stream);
  }
  world_.agenda.spawn(
      carryOut(item, submission, ahead, std::move(predecessors), gap, std::move(body)));
  return item;
}

Task Streams::carryOut(ItemId item, Submission submission, std::uint64_t ahead,
                       Predecessors predecessors, Nanos gap, Task body) {
  Agenda& agenda = world_.agenda;
  co_await agenda.until(submission.notBefore);
  const Nanos issued = agenda.now();
  co_await done(predecessors.first);
  for (const ItemId other : predecessors.others) {
    co_await done(other);
  }
  world_.holds.released(item.value(), issued);
  if (submission.trigger != nullptr) {
    co_await submission.trigger->opened();
    world_.holds.sawTrigger(item.value(), issued);
    gap /= 2;
  }
  co_await agenda.after(agenda.now() > issued ? gap : 0);
  const Nanos ready = agenda.now();
  if (submission.queue != nullptr) {
    co_await submission.queue->started.reached(ahead);
  }
  world_.holds.dispatched(item.value(), ready, submission.op);
  if (submission.waitsForValue) {
    const Nanos atHead = agenda.now();
    co_await std::exchange(body, {});
    world_.holds.sawValue(item.value(), atHead + world_.profile.flagLatency);
    --submission.queue->valueWaits;
  }
  if (submission.queue != nullptr) {
    submission.queue->started.increment(agenda);
  }
  const Nanos began = agenda.now();
  co_await body;
  world_.holds.ended(item.value(), agenda.now() > began);
  gate(item).open(agenda);
}

Streams::Predecessors Streams::pendingOn(std::uint32_t device) {
  Predecessors pending{devices_[device].barrier};
  std::erase_if(devices_[device].active, [&](Index<program::Stream> stream) {
    StreamState& state = streams_[stream.value()];
    state.listed = !isIdle(stream);
    if (state.listed) {
      pending.others.push_back(state.last);
    }
    return !state.listed;
  });
  return pending;
}

void Streams::addBarrier(std::uint32_t device, Nanos pause) {
  Predecessors pending = pendingOn(device);
  devices_[device].barrier = newItem();
  world_.agenda.spawn(carryOut(devices_[device].barrier, {}, 0, std::move(pending), pause, {}));
}

Task Streams::awaitAll(Predecessors items) {
  co_await done(items.first);
  for (const ItemId other : items.others) {
    co_await done(other);
  }
}

/// That of the legacy stream waits for the blocking streams too.
Task Streams::drainStream(Index<program::Stream> stream) {
  Predecessors pending{streams_[stream.value()].last};
  const program::Stream& drained = world_.program[stream];
  if (drained.kind == StreamKind::Legacy) {
    for (const Index<program::Stream> other : devices_[drained.device].active) {
      if (waitsFor(drained.kind, world_.program[other].kind)) {
        pending.others.push_back(streams_[other.value()].last);
      }
    }
  }
  return awaitAll(std::move(pending));
}

Task Streams::drainDevice(std::uint32_t device) {
  return awaitAll(pendingOn(device));
}

}  // namespace streamscope::sim
