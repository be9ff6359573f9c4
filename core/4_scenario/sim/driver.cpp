#include "core/4_scenario/sim/driver.h"

#include "core/4_scenario/program/api_calls.h"
#include "core/4_scenario/program/copies.h"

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
  if (const auto* copy = call.as<Copy>(); copy != nullptr && copy->batch) {
    return profile_.copyCall +
           profile_.batchCallPerCopy * std::ssize(world_.program[copy->batch].copies);
  }
  const bool usesEngine = call.is<Copy>() && directionOf(*call.as<Copy>(), world_.program) !=
                                                 CopyDirection::DeviceToDevice;
  return usesEngine ? profile_.copyCall : profile_.launchCall;
}

/// The driver's code for a call is in the CPU's caches only if the thread has just made a like one.
Nanos Driver::coldnessOf(CallPosition position) {
  if (!std::exchange(hasIssued_, true)) {
    return profile_.firstCall;
  }
  const Program& program = world_.program;
  const bool repeats =
      program.calls[position.value() - 1].action.index() == program[position].action.index();
  return repeats ? 0 : profile_.switchCall;
}

/// The GPU sees the work a little after the call returns.
Nanos Driver::arrivalAfter(Nanos callTime) const {
  return agenda_.now() + callTime + profile_.launchLatency;
}

Driver::ItemId Driver::submit(Index<program::Stream> stream, HardwareQueue* queue, Nanos callTime,
                              Task body, OpId op) {
  return streams.submit({stream, queue, arrivalAfter(callTime), {}, op}, std::move(body));
}

/// Nearly always there is room, and then no task is made.
Task Driver::roomIn(HardwareQueue& queue, CallId call) {
  const std::uint64_t pending = queue.entries - queue.started.value();
  return pending < static_cast<std::uint64_t>(profile_.launchQueue) ? Task()
                                                                    : awaitRoom(queue, call);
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
  if (isWithinHost(call)) {
    return copyOnHost(site, op);
  }
  if (isStaged(call)) {
    return issueStaged(site, op);
  }
  return issueWhole(site, op);
}

bool Driver::isWithinHost(const program::Call& call) const {
  return call.is<Copy>() &&
         directionOf(*call.as<Copy>(), world_.program) == CopyDirection::HostToHost;
}

bool Driver::isStaged(const program::Call& call) {
  return call.is<Copy>() && touchesPageable(*call.as<Copy>()) &&
         streams.gpuOf(call.stream).unitFor(call) != Unit::Sms;
}

BlockScheduler::Launch Driver::launchOf(const program::Call& call, CallPosition position, OpId op,
                                        Index<program::Stream> stream) {
  const bool canBePrimary = world_.hasDependentLaunches && call.is<Kernel>();
  return {position, op, world_.program[position].stream, world_.program[stream].priority,
          canBePrimary ? std::make_shared<Milestones>() : nullptr};
}

Task Driver::issueWhole(Site site, OpId op) {
  const program::Call& call = world_.program[site.position];
  const HostWait wait = hostWaitOf(call, world_.program, Certainty::Usual);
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
  co_await roomIn(queue, site.row);
  const Nanos cost = costOf(call) + coldnessOf(site.position);
  BlockScheduler::Launch launch = launchOf(call, site.position, op, call.stream);
  if (launch.own && call.as<Kernel>()->dependence != Dependence::Ordinary &&
      streams.staysIn(call.stream, queue)) {
    launch.primary = streams.primaryOf(call.stream);
  }
  const ItemId item =
      streams.submit({.stream = call.stream,
                      .queue = &queue,
                      .notBefore = arrivalAfter(cost),
                      .op = op,
                      .trigger = launch.primary ? &launch.primary->triggered : nullptr},
                     runOperation(call, launch, queue.number));
  streams.setPrimary(call.stream, std::move(launch.own));
  co_await agenda_.after(cost);
  if (wait == HostWait::Completion) {
    co_await awaitReturn(item);
  }
}

Task Driver::runOperation(const program::Call& call, const BlockScheduler::Launch& launch,
                          std::uint32_t queue) {
  if (const auto* callback = call.as<Callback>()) {
    return runCallback(callback->duration, launch.op);
  }
  return streams.gpuOf(launch.stream).run(call, launch, queue);
}

/// One thread runs the callbacks of all streams, and sleeps when it has none.
Task Driver::runCallback(Nanos duration, OpId op) {
  const Nanos arrived = agenda_.now();
  co_await callbackThread_.acquire();
  world_.holds.held(op, Cause::CallbackThread, arrived);
  const bool awake = agenda_.now() <= callbackThreadAwakeUntil_;
  co_await agenda_.after(awake ? profile_.streamGap : profile_.callbackWake);
  world_.startOp(op);
  co_await agenda_.after(duration);
  world_.recorder.endOp(op);
  callbackThreadAwakeUntil_ = agenda_.now() + 3 * profile_.crossGap;
  callbackThread_.release(agenda_);
  co_await agenda_.after(profile_.crossGap);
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
  std::shared_ptr<Milestones> primary = timing ? nullptr : streams.primaryOf(call.stream);
  events_[event.value()] = timing ? submit(call.stream, &streams.chooseQueue(call.stream), cost)
                                  : streams.submit({call.stream});
  streams.setPrimary(call.stream, std::move(primary));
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

/// Each is an entry of a queue, and a wait holds up that whole queue until its value comes.
Task Driver::useValue(Site site) {
  const program::Call& call = world_.program[site.position];
  const auto* const wait = call.as<WaitValue>();
  HardwareQueue& queue = streams.chooseQueue(call.stream);
  co_await roomIn(queue, site.row);
  Task body = wait != nullptr ? world_.flags.await(wait->flag, wait->count, site.position)
                              : writeValue(call.as<WriteValue>()->flag);
  streams.submit({.stream = call.stream,
                  .queue = &queue,
                  .notBefore = arrivalAfter(profile_.timedEventCall),
                  .waitsForValue = wait != nullptr},
                 std::move(body));
  co_await agenda_.after(profile_.timedEventCall);
}

Task Driver::writeValue(Index<Flag> flag) {
  world_.flags.signal(flag);
  co_return;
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
